// Drives the packaged extension in code-server, through Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Browser, type Locator, type Page } from 'playwright-core';

/** The directory of the unpacked release. */
export const release = process.env.HCL_LS_RELEASE ?? '';

/** The directory of the sample configurations. */
export const testdata = path.resolve(import.meta.dirname, '../../testdata');

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.enablePreview': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.fontFamily': 'DejaVu Sans Mono',
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

export interface Extension {
  manifest: { publisher: string; name: string } & Record<string, unknown>;
  files?: Record<string, string>;
}

export interface Options {
  /** The user's settings. */
  settings?: Record<string, unknown>;
  /** Opens the folder in Restricted Mode. */
  untrusted?: boolean;
  /** The file to open. The default is main.tf. */
  file?: string;
  /** More extensions to install. */
  neighbours?: Extension[];
  /** An extension to install in place of ours, until `upgrade` is called. */
  predecessor?: Extension;
}

export function write(file: string, text: string, mode?: number): string {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
  return file;
}

export function temporary(): string {
  return fs.mkdtempSync(path.join(os.tmpdir(), 'e'));
}

/** Returns a new copy of a sample configuration. */
export function copySample(name: string): string {
  const copy = path.join(temporary(), name);
  fs.cpSync(path.join(testdata, name), copy, { recursive: true });
  return copy;
}

export const copyShop = (): string => copySample('shop');

/** Returns a new git repository that has committed a sample. */
export function copyDeployed(): string {
  const cwd = copySample('deployed');
  for (const step of ['init -b main', 'add .', 'commit -m Deploy']) {
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.test', ...step.split(' ')], { cwd, stdio: 'pipe' });
  }
  return cwd;
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--no-proxy-server', '--disable-lcd-text'] });
}

function writeSettings(dir: string, options: Options): void {
  write(`${dir}/data/User/settings.json`, JSON.stringify({ ...quietSettings, ...options.settings }));
  // Seen from a browser, the machine that runs the extension is a remote one.
  write(`${dir}/data/Machine/settings.json`, JSON.stringify(options.settings ?? {}));
}

/** Returns the file of a new package. */
function pack({ manifest, files }: Extension): string {
  const cwd = temporary();
  write(`${cwd}/package.json`, JSON.stringify({ ...manifest, version: '0.0.1', engines: { vscode: '^1.91.0' } }));
  for (const [name, text] of Object.entries(files ?? {})) write(`${cwd}/${name}`, text);
  const vsce = path.join(import.meta.dirname, '../node_modules/.bin/vsce');
  execFileSync(vsce, ['package', '--no-dependencies', '--allow-missing-repository', '--skip-license', '--out', 'x.vsix'], { cwd, stdio: 'pipe' });
  return `${cwd}/x.vsix`;
}

function install(flags: string[], packages: string[]): void {
  execFileSync('code-server', [...flags, '--force', ...packages.flatMap((file) => ['--install-extension', file])]);
}

/** The named parts of a test that share one window. */
export type Steps = Record<string, (editor: Editor) => Promise<void>>;

export class Editor {
  readonly page: Page;
  readonly folder: string;

  constructor(page: Page, folder: string) {
    this.page = page;
    this.folder = folder;
  }

  /** The text area that has the focus, or had it last. */
  get source(): Locator {
    return this.page.locator('.editor-group-container.active .view-lines').first();
  }

  get side(): Locator {
    return this.page.locator('.editor-group-container:not(.active) .view-lines').first();
  }

  get status(): Locator {
    return this.page.locator('[id="hcl-ls.hcl-ls.context"]');
  }

  get hover(): Locator {
    return this.page.locator('.monaco-hover:not(.hidden)');
  }

  get messages(): Locator {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }

  /** Runs steps in order. Each starts from the state that the last one left, after `reset` if that is given. */
  async run(steps: Steps, reset?: () => Promise<void>): Promise<void> {
    for (const [name, step] of Object.entries(steps)) {
      await step(this);
      await reset?.();
      console.log(`ok ${name}`);
    }
  }

  /** Waits until a part of the window shows a text. */
  async shows(part: Locator, text: string | RegExp): Promise<void> {
    await part.filter({ hasText: text }).first().waitFor();
  }

  /** Waits until the source shows several lines. After an edit, their elements are not in order. */
  async showsLines(lines: RegExp): Promise<void> {
    const visible = `[...document.querySelector('.editor-group-container.active .view-lines').children]
      .sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent).join('\\n')`;
    await this.page.waitForFunction(`${String(lines)}.test(${visible})`);
  }

  /** Waits until the window counts that many errors. */
  async errors(count: number): Promise<void> {
    await this.shows(this.page.locator('[id="status.problems"]'), new RegExp(`^\\s*${count}\\s`));
  }

  private item(label: string): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row .label-name').getByText(label, { exact: true }).first();
  }

  /** Chooses from the open picker. */
  async pick(label: string): Promise<void> {
    await this.item(label).click();
  }

  /** Types a text in the palette, and chooses an item. A window that is still loading may take the focus and close the palette, so it tries again. */
  private async quickOpen(text: string, label: string): Promise<void> {
    const timeout = 15_000;
    for (let attempt = 1; ; attempt++) {
      try {
        await this.page.keyboard.press('F1');
        await this.page.locator('.quick-input-box input').fill(text, { timeout });
        await this.item(label).waitFor({ timeout });
        break;
      } catch (error) {
        if (attempt === 4) throw error;
      }
    }
    await this.pick(label);
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** Chooses an item in one of our pickers, and waits for the status bar. */
  async select(picker: string, item: string, status: string): Promise<void> {
    await this.command(`hcl-ls: Select ${picker}…`);
    await this.pick(item);
    await this.shows(this.status, status);
  }

  /** Reloads the window, which starts the extension and the server anew. */
  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent('load');
    await this.command('Developer: Reload Window');
    await loaded;
    await this.page.locator('.monaco-editor.focused').first().waitFor();
  }

  /** Opens a file, with the cursor before a text that it has on disk. */
  async open(file: string, at: string): Promise<void> {
    const full = path.join(this.folder, file);
    const before = fs.readFileSync(full, 'utf8').split(at)[0]?.split('\n') ?? [];
    const [line, column] = [before.length, (before.at(-1)?.length ?? 0) + 1];
    await this.quickOpen(`${full}:${line}:${column}`, path.basename(file));
    await this.page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="${full}"]`).waitFor();
    await this.shows(this.page.locator('[id="status.editor.selection"]'), `Ln ${line}, Col ${column}`);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }
}

/** Opens a folder in a new window, for as long as `use` runs. */
export async function withEditor(folder: string, options: Options, use: (editor: Editor, upgrade: () => void) => Promise<void>): Promise<void> {
  const dir = temporary();
  const dirFlags = ['--user-data-dir', `${dir}/data`, '--extensions-dir', `${dir}/extensions`];
  process.env.EXTENSIONS_GALLERY = '{}';
  writeSettings(dir, options);
  const ours = `${release}/hcl-ls.vsix`;
  install(dirFlags, [options.predecessor ? pack(options.predecessor) : ours, ...(options.neighbours ?? []).map(pack)]);
  const flags = [...dirFlags];
  flags.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check', '--disable-getting-started-override');
  if (!options.untrusted) flags.push('--disable-workspace-trust');
  const server = spawn('code-server', flags, { detached: true, stdio: 'pipe' });
  let log = '';
  server.stderr.on('data', (chunk) => (log += String(chunk)));
  const exited = once(server, 'exit');
  const listening = new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).on('line', (line) => {
      const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
      if (host) resolve(host);
    }).on('close', () => reject(new Error(`code-server ended: ${log}`)));
  });
  const [host, browser] = await Promise.all([listening, launchBrowser()]);
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
  try {
    page.setDefaultTimeout(60_000);
    const payload = JSON.stringify([['openFile', `vscode-remote://${host}${folder}/${options.file ?? 'main.tf'}`]]);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder, payload }).toString()}`);
    await use(new Editor(page, folder), () => install(dirFlags, [ours]));
  } catch (error) {
    console.error(`${log}\nThe window showed:\n${await page.locator('body').innerText()}`);
    throw error;
  } finally {
    await browser.close();
    if (server.pid) process.kill(-server.pid, 'SIGKILL');
    await exited;
  }
}
