// What a file is evaluated with: the status bar item and its pickers.
import * as path from 'node:path';
import * as vscode from 'vscode';
import { plain, servedEditor, serves, type Argument, type Server } from './server.ts';

/** The answer to hcl-ls.context. Paths are absolute. */
interface Context {
  roots: string[] | null;
  root: string;
  environments: string[] | null;
  environment: string;
  environmentPinned: boolean;
  automaticVarFiles: string[] | null;
  varFiles: string[] | null;
  varFileChoices: string[] | null;
  stateFile: string;
  stateFileChoices: string[] | null;
  instance: string;
  instances: string[] | null;
}

/** A field that is absent stays, and one that is null returns to the default. */
interface Pin {
  root?: string | null;
  environment?: string | null;
  instance?: string | null;
  varFiles?: string[] | null;
  stateFile?: string | null;
  /** The environment that the files are for, whichever is shown. */
  forEnvironment?: string;
}

interface Picker {
  title: string;
  /** Says what is chosen now. */
  current(context: Context): string;
  /** Returns nothing if the user cancels. */
  pick(context: Context, title: string): Promise<Pin | undefined>;
}

const within = (context: Context, file: string): string => plain(path.relative(context.root, file));

/** The whole path of a file outside the root would fill the status bar. */
function shortName(context: Context, file: string): string {
  return file.startsWith(context.root + path.sep) ? within(context, file) : plain(path.basename(file));
}

function rootName(root: string): string {
  const relative = vscode.workspace.asRelativePath(root);
  return plain(path.isAbsolute(relative) ? path.basename(root) : relative);
}

async function pickOne(title: string, choices: (vscode.QuickPickItem & { pin: Pin })[]): Promise<Pin | undefined> {
  return (await vscode.window.showQuickPick(choices, { title }))?.pin;
}

export const pickers = {
  Root: {
    title: 'Root module',
    current: (context) => rootName(context.root),
    pick: (context, title) => pickOne(title, [
      { label: 'All', description: 'every root that calls this module', pin: { root: null } },
      ...(context.roots ?? []).map((root) => ({ label: rootName(root), pin: { root } })),
    ]),
  },
  Environment: {
    title: 'Environment',
    current(context) {
      if (context.environmentPinned) return plain(context.environment);
      return context.environment ? `all, showing ${plain(context.environment)}` : 'all';
    },
    pick: (context, title) => pickOne(title, [
      { label: 'All', description: 'check every environment', pin: { environment: '' } },
      ...(context.environments ?? []).map((environment) => ({ label: plain(environment), pin: { environment } })),
      { label: 'Default', description: 'from the settings', pin: { environment: null } },
    ]),
  },
  VarFiles: {
    title: 'Variable files',
    current: (context) =>
      [...(context.automaticVarFiles ?? []), ...(context.varFiles ?? [])].map((file) => shortName(context, file)).join(', ') || 'no variable file',
    async pick(context, title) {
      const chosen = context.varFiles ?? [];
      const files = [...new Set([...chosen, ...(context.varFileChoices ?? [])])];
      const pin = await pickOne(title, [
        ...files.map((file) => ({ label: within(context, file), description: chosen.includes(file) ? 'in use' : '', pin: { varFiles: [file] } })),
        { label: '', kind: vscode.QuickPickItemKind.Separator, pin: {} },
        ...(files.length > 1 ? [{ label: 'Several…', pin: {} }] : []),
        { label: 'None', description: 'only terraform.tfvars and *.auto.tfvars', pin: { varFiles: [] } },
        { label: 'Default', description: 'from the settings', pin: { varFiles: null } },
      ]);
      if (!pin || 'varFiles' in pin) return pin;
      const items = files.map((file) => ({ label: within(context, file), picked: chosen.includes(file), file }));
      const picked = await vscode.window.showQuickPick(items, { title, canPickMany: true, placeHolder: 'A later file overrides an earlier one' });
      return picked && { varFiles: picked.map((item) => item.file) };
    },
  },
  State: {
    title: 'State',
    current: (context) => (context.stateFile ? within(context, context.stateFile) : 'empty state'),
    async pick(context, title) {
      const pin = await pickOne(title, [
        ...(context.stateFileChoices ?? []).map((stateFile) => ({ label: within(context, stateFile), pin: { stateFile } })),
        { label: 'Empty state', description: 'predict a first apply', pin: { stateFile: '' } },
        { label: 'Default', description: 'from the settings, or terraform.tfstate', pin: { stateFile: null } },
        { label: 'Browse…', description: 'a state file, or the output of terraform show -json', pin: {} },
      ]);
      if (!pin || 'stateFile' in pin) return pin;
      const [file] = (await vscode.window.showOpenDialog({ title, defaultUri: vscode.Uri.file(context.root) })) ?? [];
      return file && { stateFile: file.fsPath };
    },
  },
  Instance: {
    title: 'Module instance',
    current: (context) => plain(context.instance) || 'all instances',
    pick: (context, title) => pickOne(title, [
      { label: 'All', description: 'every instance of this module', pin: { instance: null } },
      ...(context.instances ?? []).map((instance) => ({ label: plain(instance), pin: { instance } })),
    ]),
  },
} satisfies Record<string, Picker>;

export class ContextItem {
  private readonly item = vscode.window.createStatusBarItem('context', vscode.StatusBarAlignment.Left);
  private readonly server: Server;
  private readonly memory: vscode.Memento;
  private turn = 0;

  constructor(extension: vscode.ExtensionContext, server: Server) {
    this.server = server;
    this.memory = extension.workspaceState;
    this.item.name = 'hcl-ls';
    extension.subscriptions.push(
      this.item,
      server.started.event(() => this.restore()),
      server.changed.event(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    );
  }

  /** Opens a picker, or first asks which. */
  async select(picker?: Picker): Promise<void> {
    const uri = servedEditor().document.uri.toString();
    const context = await this.server.execute<Context>('context', { uri });
    const all = Object.values<Picker>(pickers).map((p) => ({ label: p.title, description: p.current(context), picker: p }));
    picker ??= (await vscode.window.showQuickPick(all, { title: 'Evaluate with' }))?.picker;
    const pin = await picker?.pick(context, picker.title);
    if (!pin) return;
    const argument: Argument & Pin = { uri, ...pin };
    let key = Object.keys(pin).join();
    // The server keeps files for each root and selected environment, but one root, environment and instance in all.
    if ('varFiles' in pin || 'stateFile' in pin) {
      key += ` ${context.root}`;
      if (context.environmentPinned) {
        key += `#${context.environment}`;
        argument.forEnvironment = context.environment;
      }
    }
    await this.server.execute('pin', argument);
    await this.memory.update('pins', [...this.pins().filter(([other]) => other !== key), [key, argument]]);
  }

  private pins(): [string, Argument & Pin][] {
    return this.memory.get('pins', []);
  }

  /** Makes the user's choices again, in their order: a new process knows none. */
  private async restore(): Promise<void> {
    for (const [key, pin] of this.pins()) {
      await this.server.execute('pin', pin).catch((error: unknown) => this.server.log.warn(`The choice of ${key} no longer applies: ${String(error)}`));
    }
  }

  private async update(): Promise<void> {
    const turn = ++this.turn;
    const document = vscode.window.activeTextEditor?.document;
    const served = document !== undefined && serves(document);
    void vscode.commands.executeCommand('setContext', 'hclLs.serves', served);
    if (!served) {
      this.item.hide();
      return;
    }
    const context = await this.server.execute<Context>('context', { uri: document.uri.toString() }).catch(() => undefined);
    if (turn !== this.turn) return;
    if (context) {
      const shown = [
        pickers.Root,
        ...(context.environment ? [pickers.Environment] : []),
        ...(context.instance ? [pickers.Instance] : []),
        pickers.VarFiles,
        pickers.State,
      ];
      this.item.text = `$(layers) ${shown.map((picker) => picker.current(context)).join(' · ')}`;
      this.item.tooltip = `hcl-ls evaluates this file with\n${shown.map((picker) => `${picker.title}: ${picker.current(context)}`).join('\n')}`;
      this.item.command = 'hclLs.select';
    } else {
      this.item.text = '$(warning) hcl-ls';
      this.item.tooltip = 'The server does not answer. Show the log.';
      this.item.command = 'hclLs.showLog';
    }
    this.item.show();
  }
}
