// The entry point, and the commands.
import * as vscode from 'vscode';
import type { Position } from 'vscode-languageclient';
import { ContextItem } from './context.ts';
import { showMarks } from './marks.ts';
import { pickEnvironment, pickInstance, pickState, pickVarFiles } from './pickers.ts';
import { Previews, type Rendered } from './preview.ts';
import { plain, selectionOf, servedEditor, Server } from './server.ts';
import { Templates } from './templates.ts';

/** Extensions with a Terraform language server of their own. */
const otherServers = { 'hashicorp.terraform': 'HashiCorp Terraform', 'opentofu.vscode-opentofu': 'OpenTofu' };

let running: Server | undefined;

export function activate(extension: vscode.ExtensionContext): void {
  const server = new Server(extension);
  running = server;
  const context = new ContextItem(extension, server);
  const previews = new Previews(extension, server);
  const templates = new Templates(extension, server);
  const commands: Record<string, () => unknown> = {
    preview: () => templates.adoptActive().then(() => previews.open('preview')),
    plan: () => previews.open('plan'),
    diff: () => previews.open('diff'),
    togglePlan: () => previews.toggleAll(),
    explain: explainer(server),
    fixAll,
    // One picker has the roots and their environments. Users may have bound a key to any of these three.
    select: () => context.select(pickEnvironment),
    selectRoot: () => context.select(pickEnvironment),
    selectEnvironment: () => context.select(pickEnvironment),
    selectVarFiles: () => context.select(pickVarFiles),
    selectState: () => context.select(pickState),
    selectInstance: () => context.select(pickInstance),
    fetch: () => fetchMissing(server),
    loadSchemas: () => loadSchemas(server),
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };
  for (const [name, run] of Object.entries(commands)) {
    extension.subscriptions.push(vscode.commands.registerCommand(`hclLs.${name}`, async () => {
      try {
        await run();
      } catch (error) {
        void vscode.window.showWarningMessage(plain(error instanceof Error ? error.message : String(error)));
      }
    }));
  }
  extension.subscriptions.push(vscode.commands.registerCommand('hcl-ls.showReferences', showReferences));
  extension.subscriptions.push(vscode.commands.registerCommand('hcl-ls.showDiff', () => vscode.commands.executeCommand('hclLs.diff')));
  showMarks(extension);

  void server.restart();
  void offerCompanion(extension.globalState);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Returns the command that explains the selection. It answers in a hover, where links to files work. */
function explainer(server: Server): () => Promise<void> {
  let pending: vscode.Hover | undefined;
  server.middleware.provideHover = (document, position, token, next) => {
    const explanation = pending;
    pending = undefined;
    return explanation?.range?.contains(position) ? explanation : next(document, position, token);
  };
  return async () => {
    const editor = servedEditor();
    const rendered = await server.execute<Rendered | null>('explain', selectionOf(editor));
    if (!rendered) throw new Error('Select an expression to explain.');
    pending = new vscode.Hover(new vscode.MarkdownString(rendered.text), editor.selection);
    await vscode.commands.executeCommand('editor.action.showHover', { focus: 'autoFocusImmediately' });
  };
}

async function fixAll(): Promise<void> {
  const { document, selection } = servedEditor();
  const kind = vscode.CodeActionKind.SourceFixAll.value;
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>('vscode.executeCodeActionProvider', document.uri, selection, kind);
  const edit = actions.find((action) => action.kind?.value === kind)?.edit;
  if (edit) await vscode.workspace.applyEdit(edit);
  else void vscode.window.showInformationMessage('This file has nothing with a safe fix.');
}

/** Runs a slow command of the server on the current file, with a button to cancel it. It returns undefined if that is used. */
async function runCancellable<T>(server: Server, name: string, title: string): Promise<T | undefined> {
  const argument = selectionOf(servedEditor());
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title, cancellable: true }, async (_, token) => {
    try {
      return await server.execute<T>(name, argument, token);
    } catch (error) {
      if (!token.isCancellationRequested) throw error;
      return undefined;
    }
  });
}

/** The server shows each item in the status bar, and then the outcome. */
async function fetchMissing(server: Server): Promise<void> {
  const result = await runCancellable<{ failed: string[] | null }>(server, 'fetch', 'Fetching modules and schemas');
  for (const failure of result?.failed ?? []) server.log.warn(failure);
}

async function loadSchemas(server: Server): Promise<void> {
  const loaded = await runCancellable<string[] | null>(server, 'loadSchemas', 'Loading provider schemas');
  if (loaded === undefined) return;
  void vscode.window.showInformationMessage(loaded?.length ? `Loaded ${plain(loaded.join(', '))}.` : 'This root module has no installed provider.');
}

async function showReferences(uri: string, { line, character }: Position): Promise<void> {
  const at = [vscode.Uri.parse(uri), new vscode.Position(line, character)];
  const found = await vscode.commands.executeCommand<vscode.Location[]>('vscode.executeReferenceProvider', ...at);
  await vscode.commands.executeCommand('editor.action.showReferences', ...at, found);
}

async function offerCompanion(memory: vscode.Memento): Promise<void> {
  const settings = vscode.workspace.getConfiguration('hcl-ls');
  const other = Object.entries(otherServers).find(([id]) => vscode.extensions.getExtension(id));
  if (!other || settings.get('companion') || memory.get('companionOffered')) return;
  const accept = 'Use Companion Mode';
  const choice = await vscode.window.showInformationMessage(
    `The ${other[1]} extension is on too, so completions and hovers come twice. In companion mode, hcl-ls adds only what comes from evaluation.`,
    accept,
    'Keep Both in Full',
  );
  if (choice) await memory.update('companionOffered', true);
  if (choice === accept) await settings.update('companion', true, vscode.ConfigurationTarget.Global);
}
