// The server's process: its start, its failures and its commands.
import * as vscode from 'vscode';
import {
  CloseAction, ErrorAction, ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn, State, TextDocumentSyncKind,
  type InitializeParams, type Middleware, type Range, type TextDocumentChangeRegistrationOptions,
} from 'vscode-languageclient/node';
import { loadChoices } from './choices.ts';

/** The files that the server is given. They go by name too, since other extensions have other language ids. */
const selector = [
  ...['terraform', 'terraform-vars', 'terraform-test', 'terraform-template', 'hcl', 'terragrunt'].map((language) => ({ scheme: 'file', language })),
  { scheme: 'untitled', language: 'terraform' },
  { scheme: 'file', pattern: '**/*.{tf,tofu,tfvars,tftpl,tf.json,tofu.json,tfvars.json}' },
];

/** The paths of the other files that the running server has been given, since they are templates. */
const adopted = new Set<string>();

/** What the server does for such a template. */
const templateMethods = ['didOpen', 'didChange', 'didSave', 'didClose', 'hover', 'definition'];

/** The titles of the commands that the server's messages recommend. */
const advisedCommands = {
  fetch: 'Fetch Missing Modules and Schemas',
  preview: 'Open Rendered Preview to the Side',
  environment: 'Select Environment…',
  varFiles: 'Select Variable Files…',
  state: 'Select State…',
  instance: 'Select Module Instance…',
};

/** The settings that are read only at the start. */
const startSettings = ['path', 'companion', 'readPaths', 'loadSchemas', 'program'];

/** How often a server that had started well is started again before the user is told. */
const maxRestarts = 3;

/** The one argument of every command of the server. */
export interface Argument {
  uri: string;
  range?: Range;
  anchor?: string;
  all?: boolean;
}

export function serves(document: vscode.TextDocument): boolean {
  return vscode.languages.match(selector, document) > 0 || (document.uri.scheme === 'file' && adopted.has(document.uri.fsPath));
}

/** Returns the editor that a command is meant for. */
export function servedEditor(): vscode.TextEditor {
  const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find((e) => e && serves(e.document));
  if (!editor) throw new Error('Open a Terraform or OpenTofu file first.');
  return editor;
}

export function selectionOf({ document, selection: { start, end } }: vscode.TextEditor): Argument {
  const position = ({ line, character }: vscode.Position): Range['start'] => ({ line, character });
  return { uri: document.uri.toString(), range: { start: position(start), end: position(end) } };
}

/** What the commands that run programs do. */
const needTrust: Record<string, string | undefined> = {
  'hcl-ls.loadSchemas': "Loading schemas runs this folder's provider binaries.",
  'hcl-ls.fetch': 'Fetching downloads what this folder names, and runs its providers.',
};

function checkTrust(command: string): void {
  const risk = needTrust[command];
  if (risk && !vscode.workspace.isTrusted) throw new Error(`${risk} Trust the folder first.`);
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = {
      didEvaluateNotification: true,
      showReferencesCommand: true,
      watchesWorkspaceFolders: true,
      completionCommands: true,
      diffCommand: true,
      diagnosticsInHover: true,
      commandNames: Object.fromEntries(Object.entries(advisedCommands).map(([name, title]) => [name, `"hcl-ls: ${title}"`])),
    };
    // Without this capability the server pushes. The library pulls closed files only every two seconds.
    delete params.capabilities.workspace?.diagnostics;
  }

  /** Only logs: the library would show one failure as several messages. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel('hcl-ls', { log: true });
  /** Fires each time that a new process is ready. */
  readonly started = new vscode.EventEmitter<void>();
  /** Fires when answers may have changed: after an evaluation, or when the server stops. */
  readonly changed = new vscode.EventEmitter<void>();
  readonly middleware: Middleware = {
    executeCommand: (command, args, next) => {
      // The code action goes through our own command, which can be cancelled.
      if (command === 'hcl-ls.fetch') return vscode.commands.executeCommand('hclLs.fetch');
      checkTrust(command);
      return next(command, args) as unknown;
    },
    // The editor's own padding is a hair's breadth, so a hint would run into the code.
    provideInlayHints: async (document, range, token, next) => {
      const hints = await next(document, range, token);
      for (const hint of hints ?? []) {
        if (typeof hint.label === 'string') hint.label = ` ${hint.label}`;
      }
      return hints;
    },
  };

  private readonly extension: vscode.ExtensionContext;
  private client?: Client;
  /** Ends with the last restart that was asked for. */
  private restarted = Promise.resolve();

  constructor(extension: vscode.ExtensionContext) {
    this.extension = extension;
    extension.subscriptions.push(
      this.log,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (startSettings.some((name) => event.affectsConfiguration(`hcl-ls.${name}`))) void this.restart();
      }),
    );
  }

  async execute<T>(name: string, argument: Argument, token?: vscode.CancellationToken): Promise<T> {
    const command = `hcl-ls.${name}`;
    checkTrust(command);
    await this.restarted;
    if (!this.client?.isRunning()) throw new Error('The server is not running. Run "hcl-ls: Restart Server".');
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] }, token)) as T;
  }

  /** Gives the running server a template, with each edit from now on. */
  adopt(document: vscode.TextDocument): void {
    const path = document.uri.fsPath;
    if (!this.client?.isRunning() || adopted.has(path)) return;
    adopted.add(path);
    // A pattern that equals a path matches it, whatever characters it has.
    const registerOptions: TextDocumentChangeRegistrationOptions = { documentSelector: [{ scheme: 'file', pattern: path }], syncKind: TextDocumentSyncKind.Incremental };
    for (const method of templateMethods) {
      // The library has one type of feature for each method, and they all register alike.
      this.client.getFeature(`textDocument/${method}` as 'textDocument/didChange').register({ id: `${method} ${path}`, registerOptions });
    }
    this.changed.fire();
  }

  restart(): Promise<void> {
    this.restarted = this.restarted.then(() => this.stop()).then(() => this.start());
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  private async start(): Promise<void> {
    const settings = vscode.workspace.getConfiguration('hcl-ls');
    const command = settings.get<string>('path') || this.extension.asAbsolutePath(process.platform === 'win32' ? 'bin/hcl-ls.exe' : 'bin/hcl-ls');
    let restarts = 0;
    let ran = false;
    // In the folder, a relative path (on Windows, a bare name too) would run a file of the folder's.
    const executable = { command, args: ['serve'], options: { cwd: this.extension.extensionPath } };
    const client = new Client('hcl-ls', 'hcl-ls', executable, {
      documentSelector: selector,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: this.middleware,
      // After a crash, the library calls this again, so the new process gets the latest choices.
      initializationOptions: () => ({
        choices: loadChoices(this.extension.workspaceState),
        companion: settings.get<boolean>('companion'),
        readPaths: settings.get<string[]>('readPaths'),
        program: settings.get<string>('program'),
        loadSchemas: vscode.workspace.isTrusted && settings.get<boolean>('loadSchemas'),
      }),
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => {
          if (!ran) return { action: CloseAction.DoNotRestart };
          restarts++;
          if (restarts <= maxRestarts) return { action: CloseAction.Restart };
          void this.report('The hcl-ls server keeps stopping. The log says why.');
          return { action: CloseAction.DoNotRestart };
        },
      },
    });
    client.onNotification('hcl-ls/didEvaluate', () => this.changed.fire());
    client.onDidChangeState(({ newState }) => {
      adopted.clear();
      if (newState === State.Running) this.started.fire();
      this.changed.fire();
    });
    this.client = client;
    try {
      await client.start();
      ran = true;
    } catch {
      void this.report(`The hcl-ls server (${plain(command)}) did not start. Check the setting hcl-ls.path, or install the extension built for this platform.`);
    }
  }

  private async report(message: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(message, 'Show Log', 'Restart');
    if (choice === 'Show Log') this.log.show();
    if (choice === 'Restart') await this.restart();
  }
}

/** Keeps a name from being read as a link in a message, or as an icon in a label. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, '$1\u200b(');
}
