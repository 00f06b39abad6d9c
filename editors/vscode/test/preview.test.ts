// Previews, the predicted plan, and the words of hovers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Locator } from 'playwright-core';
import { copySample, copyShop, withEditor, type Editor, type Steps } from './editor.ts';

/** Runs steps in a window that is wide enough for two editors. */
function run(folder: string, steps: Steps): Promise<void> {
  return withEditor(folder, { settings: { 'editor.autoClosingBrackets': 'never' } }, async (editor) => {
    await editor.page.setViewportSize({ width: 1400, height: 800 });
    await editor.run(steps);
  });
}

function caption(editor: Editor): Locator {
  return editor.page.locator('.editor-group-container:not(.active) .codelens-decoration');
}

async function preview(editor: Editor, file: string, at: string): Promise<void> {
  await editor.open(file, at);
  await editor.command('hcl-ls: Open Rendered Preview to the Side');
}

await test('previews', () => run(copySample('previews'), {
  async 'a policy is rendered from its header, as it is edited'(editor) {
    await editor.shows(editor.status, 'empty state');
    await preview(editor, 'main.tf', 'data "aws_iam');
    await editor.shows(editor.side, /"Action":\s"s3:GetObject",\s+"Resource":\s"\$\{aws_s3_bucket\.logs\.arn\}\/\*"/);
    await editor.open('main.tf', 'Object"');
    await editor.page.keyboard.insertText('My');
    await editor.shows(editor.side, 's3:GetMyObject');
  },

  async 'half-typed code leaves the last text'(editor) {
    await editor.page.keyboard.insertText('" +');
    await editor.shows(caption(editor), /Not\sup\sto\sdate/);
    await editor.shows(editor.side, 's3:GetMyObject');
    await editor.command('File: Revert File');
    await editor.shows(editor.side, 's3:GetObject');
  },

  async 'the second statement shows its own value'(editor) {
    await preview(editor, 'main.tf', '"s3:GetObject');
    await editor.shows(editor.side, /^s3:GetObject$/);
  },

  async 'a policy is rendered from a use'(editor) {
    await preview(editor, 'main.tf', 'read.json');
    await editor.shows(editor.side, /"Statement".*s3:ListBucket/);
  },

  async 'JSON is indented, the preview names its instance, and its holes are no errors'(editor) {
    await preview(editor, 'main.tf', 'jsonencode');
    await editor.shows(editor.side.locator('.view-line'), /^\s\s"region":\s"eu",$/);
    await editor.shows(caption(editor), /aws_ssm_parameter\.settings\["eu"\]/);
    await editor.errors(0);
  },

  async 'a template named .yaml follows without a save'(editor) {
    await preview(editor, 'values.yaml', 'shop');
    await editor.shows(editor.side, /replicas:\s2/);
    await editor.page.keyboard.insertText('web');
    await editor.shows(editor.side, /image:\swebshop/);
  },

  async 'a broken template marks its bad hole'(editor) {
    await editor.page.keyboard.insertText('${tag');
    await editor.shows(editor.side, /replicas:\s2.*image:\sweb\$\{syntax\serror\}/);
    await editor.page.keyboard.insertText('}');
    await editor.shows(editor.side, /replicas:\s2.*image:\sweb\$\{error:\stag\}shop/);
    await editor.shows(caption(editor), /The\stemplate\suses\stag/);
    await editor.side.locator('[class*="TextEditorDecorationType"]').first().waitFor();
  },

  async 'it still follows after a restart'(editor) {
    await editor.command('hcl-ls: Restart Server');
    await editor.open('values.yaml', 'replicas}');
    await editor.page.keyboard.insertText('5 * ');
    await editor.shows(editor.side, /replicas:\s10/);
  },
}));

await test('the predicted plan and plain words', () => run(copyShop(), {
  async 'a hover does not repeat the diagnostic, which names a command and tells two main.tf apart'(editor) {
    await editor.errors(2);
    await editor.open('search/main.tf', 'encryption_key ==');
    await editor.page.locator('.squiggly-error').waitFor({ state: 'attached' });
    await editor.command('Show or Focus Hover');
    await editor.shows(editor.hover.locator('.hover-row'), /select a state with "hcl-ls: Select State…".*\(in \.\.\/main\.tf\)/s);
    const ours = editor.hover.locator('.markdown-hover');
    await editor.shows(ours, 'known after apply');
    assert.doesNotMatch((await ours.allInnerTexts()).join(), /aws_kms_key/);
    await editor.press('Escape');
  },

  async 'the plan starts with its inputs, its failures and counts'(editor) {
    await editor.command('hcl-ls: Show Predicted Plan');
    await editor.shows(editor.side, /Inputs:.*FAILS,\swith\s2\serrors.*search\/main\.tf:\d+.*\d+\sresources/);
  },

  async 'the plan has an outline, and what only the provider sets on request'(editor) {
    await editor.page.locator('.tab', { hasText: 'Predicted plan' }).click();
    await editor.command('Go to Symbol in Editor...');
    await editor.pick('aws_kms_key.search');
    await editor.shows(editor.source, /aws_kms_key\.search\s\{/);
    assert.doesNotMatch(await editor.source.innerText(), /key_id/);
    await editor.command('hcl-ls: Show or Hide What Only the Provider Sets');
    await editor.shows(editor.source, 'key_id');
  },

  async 'the plan links to the source'(editor) {
    await editor.source.locator('.view-line', { hasText: /^aws_kms_key\.search\s\{/ }).locator('.detected-link').first().click({ modifiers: ['Control'] });
    await editor.shows(editor.source, /resource\s"aws_kms_key"\s"search"/);
  },
}));
