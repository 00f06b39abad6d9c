// The status bar item, which names the environment that hints, previews and the plan follow.
import * as vscode from 'vscode';
import { saveChoices } from './choices.ts';
import { describeState, describeVarFiles, type Context, type Picker } from './pickers.ts';
import { plain, servedEditor, serves, type Server } from './server.ts';

/** The status bar cuts a long text at its end, which is where the environment's name is. So a deep directory loses its start. */
function shortLabel(context: Context): string {
  return plain(context.label.replace(/^[^#]+(\/[^/#]+\/[^/#]+(#|$))/, '…$1'));
}

function summary(context: Context): string {
  const instance = context.noInstance ? 'no instance' : plain(context.instance);
  return [shortLabel(context), instance, describeVarFiles(context), describeState(context)].filter(Boolean).join(' · ');
}

function tooltip(context: Context): string {
  return [
    `Hints, previews and the plan follow ${context.label}.`,
    `Variable files: ${describeVarFiles(context)}`,
    `State: ${describeState(context)}`,
    context.noInstance && 'This environment makes no instance of this module, so there are no hints.',
    context.environments.length > 1 && 'Diagnostics also cover the other environments.',
    'Click to choose an environment, variable files or a state.',
  ].filter(Boolean).join('\n');
}

export class ContextItem {
  private readonly item = vscode.window.createStatusBarItem('context', vscode.StatusBarAlignment.Left);
  private readonly server: Server;
  private readonly memory: vscode.Memento;
  /** Counts the updates, so that only the last answer is shown. */
  private turn = 0;

  constructor(extension: vscode.ExtensionContext, server: Server) {
    this.server = server;
    this.memory = extension.workspaceState;
    this.item.name = 'hcl-ls';
    extension.subscriptions.push(
      this.item,
      server.changed.event(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    );
  }

  async select(picker: Picker): Promise<void> {
    const uri = servedEditor().document.uri.toString();
    const pin = await picker(await this.server.execute<Context>('context', { uri }));
    if (!pin) return;
    const { choices } = await this.server.execute<Context>('pin', { uri, ...pin });
    await saveChoices(this.memory, choices);
    await this.update();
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
      this.item.text = `$(layers) ${summary(context)}`;
      this.item.tooltip = tooltip(context);
      this.item.command = 'hclLs.select';
    } else {
      this.item.text = '$(warning) hcl-ls';
      this.item.tooltip = 'The server does not answer. Show the log.';
      this.item.command = 'hclLs.showLog';
    }
    this.item.show();
  }
}
