// Takes the pictures in docs/images. Run it through scripts/screenshots.
import { execFileSync } from 'node:child_process';
import * as path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { copyDeployed, copyShop, launchBrowser, temporary, withEditor, type Editor } from './editor.ts';

/** The last two are clones of terraform-aws-modules/terraform-aws-eks and alphagov/govuk-infrastructure. */
const [out = '.', eks = '', govuk = ''] = process.argv.slice(2);

const rds = 'terraform/deployments/rds';
const karpenter = 'modules/karpenter/main.tf';

async function clearWindow(editor: Editor): Promise<void> {
  await editor.errors(2);
  await editor.command('View: Close Primary Side Bar');
}

function look(theme: string): Record<string, unknown> {
  return {
    'workbench.colorTheme': theme,
    'workbench.activityBar.location': 'hidden',
    'workbench.layoutControl.enabled': false,
    'window.commandCenter': false,
    'window.menuBarVisibility': 'hidden',
    'window.customTitleBarVisibility': 'never',
    'breadcrumbs.enabled': false,
    'editor.codeLens': false,
    'editor.hover.above': false,
    'editor.lightbulb.enabled': 'off',
    'editor.occurrencesHighlight': 'off',
    'editor.stickyScroll.enabled': false,
  };
}

await withEditor(copyShop(), { settings: look('Dark Modern') }, async (editor) => {
  await clearWindow(editor);
  await editor.page.setViewportSize({ width: 900, height: 640 });
  await editor.open('search/main.tf', 'count');
  await editor.shows(editor.source, 'shop-dev-catalogue');
  await editor.open('search/main.tf', '== ');
  await editor.command('Show or Focus Hover');
  await editor.shows(editor.hover.locator('.markdown-hover'), 'known after apply');
  // A hover is at most 250 pixels high until its edge is dragged.
  await editor.page.locator('.monaco-resizable-hover > .monaco-sash.horizontal:not(.disabled)').hover();
  await editor.page.mouse.down();
  await editor.page.mouse.move(500, 605, { steps: 4 });
  await editor.page.mouse.up();
  await editor.page.mouse.move(300, 400);
  await editor.page.screenshot({ path: `${out}/vscode-unknown-count.png`, animations: 'disabled' });
});

await withEditor(copyShop(), { settings: look('Light Modern') }, async (editor) => {
  await clearWindow(editor);
  await editor.page.setViewportSize({ width: 1200, height: 420 });
  await editor.open('chart.tf', 'yamlencode');
  await editor.command('hcl-ls: Select Variable Files…');
  await editor.pick('env/prod.tfvars');
  await editor.command('hcl-ls: Open Rendered Preview to the Side');
  await editor.shows(editor.side, 'shop-prod');
  await editor.shows(editor.source, 'shop-prod');
  for (let i = 0; i < 2; i++) await editor.command('Increase Editor Width');
  await editor.page.screenshot({ path: `${out}/vscode-preview.png`, animations: 'disabled' });
});

await withEditor(copyDeployed(), { settings: look('Dark Modern') }, async (editor) => {
  await editor.shows(editor.status, 'empty state');
  await editor.command('View: Close Primary Side Bar');
  await editor.page.setViewportSize({ width: 1560, height: 300 });
  await editor.open('envs/prod.tfvars', 'mysql');
  await editor.press('Control+d');
  await editor.page.keyboard.insertText('postgres');
  await editor.command('hcl-ls: Show What the Edit Changes');
  await editor.shows(editor.side, /will\sbe\sreplaced/);
  for (let i = 0; i < 4; i++) await editor.command('Decrease Editor Width');
  await editor.page.screenshot({ path: `${out}/vscode-changes.png`, animations: 'disabled' });
});

for (const [shade, theme] of [['light', 'Light Modern'], ['dark', 'Dark Modern']] as const) {
  const shoot = (editor: Editor, name: string): Promise<Buffer> =>
    editor.page.screenshot({ path: `${out}/vscode-${name}-${shade}.png`, animations: 'disabled' });

  await withEditor(govuk, { settings: look(theme), file: `${rds}/notifications.tf` }, async (editor) => {
    await editor.shows(editor.source, 'integration-rds-alerts');
    await editor.command('View: Close Primary Side Bar');
    await editor.page.setViewportSize({ width: 1200, height: 560 });
    await editor.select('Environment', `${rds}#production`, '#production');
    await editor.shows(editor.source, 'production-rds-alerts');
    await editor.status.click();
    await editor.shows(editor.page.locator('.quick-input-list'), 'Reset');
    await editor.page.mouse.move(990, 400);
    await shoot(editor, 'picker');
  });

  await withEditor(eks, { settings: { ...look(theme), 'editor.codeLens': true }, file: karpenter }, async (editor) => {
    await editor.shows(editor.status, 'examples/karpenter');
    await editor.command('View: Close Primary Side Bar');
    await editor.page.setViewportSize({ width: 1200, height: 620 });
    await editor.select('Module Instance', 'module.karpenter', 'module.karpenter');
    await editor.open(karpenter, 'queue_managed_sse_enabled');
    await editor.shows(editor.source, 'Karpenter-ex-karpenter');
    await editor.shows(editor.page.locator('.codelens-decoration:visible'), 'references');
    await shoot(editor, 'hints');

    await editor.open(karpenter, '"sqs.amazonaws.com"');
    await editor.open(karpenter, '"queue" {');
    await editor.command('hcl-ls: Open Rendered Preview to the Side');
    await editor.shows(editor.side, 'sqs:SendMessage');
    await editor.shows(editor.page.locator('.codelens-decoration:visible'), 'module.karpenter');
    await shoot(editor, 'policy');

    await editor.command('hcl-ls: Show Predicted Plan');
    await editor.shows(editor.side.locator('[class^=mtk]:not(.mtk1)'), 'Predicted');
    for (let i = 0; i < 3; i++) await editor.command('Decrease Editor Width');
    await shoot(editor, 'plan');
  });
}

let socket = '';
const tmux = (...args: string[]): string => execFileSync('tmux', ['-u', '-S', socket, ...args], { encoding: 'utf8' });

async function terminalShows(text: string): Promise<void> {
  const deadline = AbortSignal.timeout(60_000);
  while (!tmux('capture-pane', '-p').includes(text)) await setTimeout(50, undefined, { signal: deadline });
}

/** Converts the colours and styles that Neovim uses. */
function toHtml(screen: string): string {
  const flags: Partial<Record<string, [string, string]>> = {
    1: ['font-weight', 'bold'], 3: ['font-style', 'italic'], 4: ['text-decoration', 'underline'],
    39: ['color', 'inherit'], 49: ['background', 'none'],
  };
  const style = new Map<string, string>();
  return screen.split('\x1b[').slice(1).map((piece) => {
    const end = piece.indexOf('m');
    for (const [code, layer, rgb] of piece.slice(0, end).matchAll(/([345]8);2;(\d+;\d+;\d+)|\d+/g)) {
      const flag = flags[code];
      if (code === '0') style.clear();
      else if (rgb) style.set({ 38: 'color', 48: 'background' }[Number(layer)] ?? 'text-decoration-color', `rgb(${rgb.replaceAll(';', ',')})`);
      else if (flag) style.set(...flag);
    }
    const text = piece.slice(end + 1).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return `<span style="${[...style].map((pair) => pair.join(':')).join(';')}">${text}</span>`;
  }).join('');
}

const scripts = path.join(import.meta.dirname, '../../nvim/test');

/** Starts Neovim in a folder, and takes a picture once `prepare` has run. */
async function shootNeovim(name: string, shade: 'light' | 'dark', folder: string, file: string, prepare: () => Promise<void>): Promise<void> {
  const setUp = ['-u', `${scripts}/init.lua`, '-S', `${scripts}/screen.lua`, '-c', `set background=${shade}`];
  socket = `${temporary()}/tmux`;
  tmux('new-session', '-d', '-x', '104', '-y', '24', '-c', folder, 'nvim', ...setUp, file);
  await terminalShows('empty state');
  await prepare();
  const screen = tmux('capture-pane', '-p', '-e', '-N').trimEnd();
  tmux('kill-server');

  const browser = await launchBrowser();
  const page = await browser.newPage();
  const background = shade === 'dark' ? '#14161b' : '#e0e2ea';
  await page.setContent(`<pre style="display:inline-block;padding:8px;background:${background};font:15px/18px 'DejaVu Sans Mono'">${toHtml(screen)}</pre>`);
  await page.locator('pre').screenshot({ path: `${out}/neovim-${name}.png` });
  await browser.close();
}

await shootNeovim('hover', 'dark', copyShop(), 'search/main.tf', async () => {
  await terminalShows('shop-dev-catalogue');
  tmux('send-keys', '11G^K');
  await terminalShows('known after apply');
});

for (const shade of ['light', 'dark'] as const) {
  await shootNeovim(`hints-${shade}`, shade, `${govuk}/${rds}`, 'notifications.tf', () => terminalShows('integration-rds-alerts'));
}
