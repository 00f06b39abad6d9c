import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { test } from 'node:test';
import { copyShop, release, temporary, testdata, withEditor, write, type Editor, type Extension, type Steps } from './editor.ts';

/** Replaces the caller's key by a constant and then undoes that, while the child's one error follows. */
async function toggleKey(editor: Editor): Promise<void> {
  await editor.errors(2);
  await editor.open('main.tf', 'aws_kms_key.search.arn');
  await editor.press('Shift+End');
  await editor.page.keyboard.insertText('local.name');
  await editor.errors(1);
  await editor.command('File: Revert File');
  await editor.errors(2);
}

const steps: Steps = {
  'editing a caller updates a child that is not open': toggleKey,

  async 'an unknown count has its chain, and the hover names the key'(editor) {
    await editor.open('search/main.tf', 'encryption_key ==');
    await editor.page.locator('.squiggly-error').waitFor({ state: 'attached' });
    await editor.command('Show or Focus Hover');
    await editor.shows(editor.hover.locator('.hover-row', { hasText: 'unknown-count' }), /main\.tf\(10, \d+\):\s*aws_kms_key\.search\.arn/);
    await editor.press('Escape');
    await editor.open('search/main.tf', 'count');
    await editor.command('Show or Focus Hover');
    await editor.shows(editor.hover.locator('.markdown-hover'), /known after apply.*aws_kms_key\.search\.arn/s);
    await editor.press('Escape');
  },

  'editing a caller updates a child that is open': toggleKey,

  async 'the splat has a quick-fix'(editor) {
    await editor.open('network.tf', 'outputs');
    // The editor's own request for this light bulb would cancel one that is made before it.
    await editor.page.locator('.codicon-lightbulb-autofix, .codicon-gutter-lightbulb-auto-fix').waitFor();
    await editor.press('Control+.');
    await editor.shows(editor.page.locator('.action-widget .monaco-list-row.focused'), '[*]');
    await editor.press('Enter');
    await editor.shows(editor.source, 'network[*].outputs.VpcID');
    await editor.errors(1);
  },

  async 'all safe fixes apply at once'(editor) {
    await editor.command('File: Revert File');
    await editor.errors(2);
    await editor.command('hcl-ls: Apply All Safe Fixes');
    await editor.shows(editor.source, 'network[*].outputs.VpcID');
  },

  async 'inlay hints show values, and apply values are in italics'(editor) {
    await editor.open('chart.tf', 'arn');
    await editor.shows(editor.source, '10.0.4.0/24');
    await editor.shows(editor.source.locator('.mtki'), 'arn');
  },

  async 'completion knows the provider'(editor) {
    await editor.press('Shift+End');
    await editor.page.keyboard.insertText('key_i');
    await editor.press('Control+Space');
    await editor.shows(editor.page.locator('.suggest-widget .monaco-list-row.focused'), 'key_id');
    await editor.press('Enter');
    await editor.shows(editor.source, 'aws_kms_key.search.key_id');
    await editor.command('File: Revert File');
    await editor.shows(editor.source, 'aws_kms_key.search.arn');
  },

  async 'the selection is explained'(editor) {
    await editor.open('chart.tf', 'var.environment ==');
    await editor.press(...Array<string>('var.environment == "prod"'.length).fill('Shift+ArrowRight'));
    await editor.command('hcl-ls: Explain Selection');
    await editor.shows(editor.hover, /known now.*false/s);
    await editor.press('Escape');
  },

  async 'the preview follows edits'(editor) {
    await editor.open('chart.tf', 'yamlencode');
    await editor.command('hcl-ls: Open Rendered Preview to the Side');
    await editor.shows(editor.side, /shop-dev\.internal.*\$\{aws_kms_key\.search\.arn\}/);
    await editor.open('chart.tf', 'internal');
    await editor.page.keyboard.insertText('eu.');
    await editor.shows(editor.side, 'shop-dev.eu.internal');
  },

  async 'the status bar switches the variable file'(editor) {
    await editor.shows(editor.status, 'shop · no variable file · empty state');
    await editor.status.click();
    await editor.pick('Variable files…');
    await editor.pick('env/prod.tfvars');
    await editor.shows(editor.status, 'shop · env/prod.tfvars · empty state');
    await editor.shows(editor.side, 'shop-prod.eu.internal');
    await editor.shows(editor.source, 'shop-prod.eu.internal');
  },

  async 'the predicted plan keeps the variable file after a restart'(editor) {
    await editor.command('hcl-ls: Restart Server');
    await editor.command('hcl-ls: Show Predicted Plan');
    await editor.shows(editor.side, /shop-prod\ssearch/);
  },

  async 'an environment is selected, and keeps its own files after a restart'(editor) {
    await editor.select('Environment', 'shop#prod', 'shop#prod · env/prod.tfvars · empty state');
    await editor.select('Variable Files', 'None', 'shop#prod · no variable file');
    await editor.command('hcl-ls: Restart Server');
    await editor.command('hcl-ls: Show Predicted Plan');
    await editor.shows(editor.side, /shop-dev\ssearch/);
    await editor.shows(editor.status, 'shop#prod · no variable file');
    await editor.select('Environment', 'shop', 'shop · env/prod.tfvars');
  },

  async 'rename reaches the caller'(editor) {
    await editor.open('search/main.tf', 'encryption_key ==');
    await editor.press('F2');
    await editor.page.locator('.rename-input:focus').fill('kms_key');
    await editor.press('Enter');
    await editor.shows(editor.source, /variable\s"kms_key"/);
    await editor.open('main.tf', 'module');
    await editor.shows(editor.source, /\skms_key\s+=\saws_kms_key/);
  },

  async 'a lens opens the references'(editor) {
    await editor.page.locator('.codelens-decoration a', { hasText: '2 references' }).first().click();
    await editor.shows(editor.page.locator('.peekview-widget'), 'chart.tf');
  },
};

await test('the main job', () =>
  withEditor(copyShop(), {}, async (editor) => {
    await editor.run(steps);
    assert.deepEqual(await editor.messages.allInnerTexts(), []);
  }));

/** Returns a program that only leaves a file, named like it with .ran, and fails. */
function tripwire(file: string): string {
  return write(file, '#!/bin/sh\ntouch "$0.ran"\nexit 1\n', 0o755);
}

await test('an untrusted folder chooses no server and runs no provider', async () => {
  const shop = copyShop();
  const [theirs, terraform] = [tripwire(`${shop}/server`), tripwire(`${temporary()}/terraform`)];
  write(`${shop}/.vscode/settings.json`, JSON.stringify({ 'hcl-ls.path': theirs, 'hcl-ls.program': theirs }));
  write(`${shop}/.terraform.lock.hcl`, 'provider "registry.terraform.io/hashicorp/aws" {\n  version = "6.0.0"\n}\n');
  const settings = { 'hcl-ls.loadSchemas': true, 'hcl-ls.program': terraform };
  await withEditor(shop, { untrusted: true, settings }, async (editor) => {
    await editor.errors(2);
    await editor.command('hcl-ls: Load Schemas of Installed Providers');
    await editor.command('hcl-ls: Fetch Missing Modules and Schemas');
    // A message that follows others quickly may get no toast, but the list has them all.
    await editor.command('Notifications: Show Notifications');
    const listed = editor.page.locator('.notifications-center .notification-list-item');
    await editor.shows(listed.filter({ hasText: 'Loading schemas' }), 'Trust the folder first');
    await editor.shows(listed.filter({ hasText: 'Fetching downloads' }), 'Trust the folder first');
    await editor.command('Notifications: Clear All Notifications');
    assert.ok(!fs.existsSync(`${terraform}.ran`));

    await editor.page.locator('[id="status.workspaceTrust"]').click();
    await editor.page.getByRole('button', { name: /^Trust\b/ }).first().click();
    await editor.shows(editor.messages, 'providers schema');
    assert.ok(fs.existsSync(`${terraform}.ran`));
    assert.ok(!fs.existsSync(`${theirs}.ran`));
  });
});

await test('a missing module is fetched from its light bulb, and opens', async () => {
  const shop = copyShop();
  fs.copyFileSync(`${testdata}/remote/main.tf`, `${shop}/remote.tf`);
  await withEditor(shop, { settings: { 'hcl-ls.program': `${testdata}/terraform` } }, async (editor) => {
    await editor.errors(2);
    await editor.open('remote.tf', 'acme');
    await editor.page.locator('.codicon-light-bulb, .codicon-gutter-lightbulb').waitFor();
    await editor.press('Control+.');
    await editor.shows(editor.page.locator('.action-widget .monaco-list-row.focused'), 'Fetch missing');
    await editor.press('Enter');
    await editor.shows(editor.messages.filter({ hasText: 'Fetched' }), 'Fetched 1 item');
    await editor.errors(3);

    await editor.open('remote.tf', 'cidr');
    await editor.press('F12');
    await editor.shows(editor.source, /upper\(var\.cidr\).*10\.9\.0\.0/s);
  });
});

await test('an input of a Terragrunt unit is completed, shows its value and leads into the module', async () => {
  const shop = copyShop();
  fs.cpSync(`${testdata}/units`, shop, { recursive: true });
  await withEditor(shop, {}, async (editor) => {
    await editor.errors(2);
    await editor.open('live/prod/terragrunt.hcl', '# more');
    await editor.press('Shift+End');
    await editor.page.keyboard.insertText('ret');
    await editor.press('Control+Space');
    await editor.shows(editor.page.locator('.suggest-widget .monaco-list-row.focused'), 'retention_days');
    await editor.press('Enter');
    await editor.shows(editor.source, /retention_days\s=/);
    await editor.command('File: Revert File');

    await editor.open('live/prod/terragrunt.hcl', 'queue_name');
    await editor.command('Show or Focus Hover');
    await editor.shows(editor.hover.locator('.markdown-hover'), /known now.*shop-orders/s);
    await editor.press('Escape', 'F12');
    await editor.shows(editor.source, /variable\s"queue_name"/);
  });
});

await test('a server that is missing or keeps stopping gets one message', async () => {
  const server = `${temporary()}/hcl-ls`;
  await withEditor(copyShop(), { settings: { 'hcl-ls.path': server } }, async (editor) => {
    await editor.shows(editor.messages, 'did not start');
    await editor.shows(editor.status, 'hcl-ls');
    assert.equal(await editor.messages.count(), 1);

    write(server, `#!/bin/sh\necho $$ >"$0.pid"\nexec '${release}/bin/hcl-ls' "$@"\n`, 0o755);
    await editor.messages.getByRole('button', { name: 'Restart' }).click();
    for (let crashes = 0; crashes < 4; crashes++) {
      await editor.errors(2);
      await editor.shows(editor.status, 'empty state');
      // The next process waits for this file, so the window is sure to show the gap.
      write(server, `#!/bin/sh\necho $$ >"$0.pid"\nuntil rm "$0.go" 2>/dev/null; do sleep 0.1; done\nexec '${release}/bin/hcl-ls' "$@"\n`);
      process.kill(Number(fs.readFileSync(`${server}.pid`, 'utf8')), 'SIGKILL');
      await editor.shows(editor.status, 'hcl-ls');
      write(`${server}.go`, '');
    }
    await editor.shows(editor.messages, 'keeps stopping');
    assert.equal(await editor.messages.count(), 1);
  });
});

/** Has the scope names of HashiCorp's extension. Its grammars make one word bold, which ours never do. */
const hashicorp: Extension = {
  manifest: {
    publisher: 'hashicorp',
    name: 'terraform',
    contributes: {
      languages: [{ id: 'terraform', extensions: ['.tf'] }, { id: 'terraform-test', extensions: ['.tftest.hcl'] }],
      grammars: [
        { language: 'terraform', scopeName: 'source.hcl.terraform', path: 'terraform.json' },
        { language: 'terraform-test', scopeName: 'source.hcl', path: 'hcl.json' },
      ],
    },
  },
  files: {
    'terraform.json': JSON.stringify({ scopeName: 'source.hcl.terraform', patterns: [{ match: 'kms', name: 'markup.bold' }] }),
    'hcl.json': JSON.stringify({ scopeName: 'source.hcl', patterns: [{ match: 'run', name: 'markup.bold' }] }),
  },
};

await test('alone, our grammar colours a file that has no semantic tokens', () =>
  withEditor(copyShop(), { settings: { 'hcl-ls.companion': true } }, async (editor) => {
    await editor.shows(editor.source.locator('span'), /^resource$/);
    write(`${editor.folder}/a.tftest.hcl`, 'run "a" {}\n');
    await editor.open('a.tftest.hcl', 'run');
    await editor.shows(editor.source.locator('span'), /^run$/);
  }));

await test("beside HashiCorp's extension, companion mode is offered, and its grammars stay", () =>
  withEditor(copyShop(), { neighbours: [hashicorp] }, async (editor) => {
    const lens = editor.page.locator('.codelens-decoration a').first();
    await lens.waitFor();
    await editor.command('Notifications: Show Notifications');
    await editor.page.getByRole('button', { name: 'Use Companion Mode' }).click();
    await lens.waitFor({ state: 'detached' });
    await editor.errors(2);
    await editor.shows(editor.source.locator('.mtkb'), /^kms$/);
    // Our grammar would set the first word apart.
    await editor.shows(editor.source.locator('span'), /^resource\s"aws_$/);
    write(`${editor.folder}/a.tftest.hcl`, 'run "a" {}\n');
    await editor.open('a.tftest.hcl', 'run');
    await editor.shows(editor.source.locator('.mtkb'), /^run$/);
    // With no semantic tokens, only the grammar sets a word apart from its line.
    await editor.open('motd.tftpl', 'Welcome');
    await editor.shows(editor.source.locator('span'), /^upper$/);
  }));
