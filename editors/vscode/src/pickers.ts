// The lists from which the user chooses what a file is evaluated with.
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Choices } from './choices.ts';
import { plain } from './server.ts';

/** The answer to hcl-ls.context. Paths are absolute. */
export interface Context {
  root: string;
  environment: string;
  label: string;
  environments: { root: string; name: string; label: string }[];
  automaticVarFiles: string[] | null;
  varFiles: string[] | null;
  varFileChoices: string[] | null;
  stateFile: string;
  stateFileChoices: string[] | null;
  instance: string;
  instances: string[] | null;
  noInstance: boolean;
  choices: Choices;
}

/** A field that is absent stays, and one that is null returns to the default. */
export interface Pin {
  root?: string;
  environment?: string;
  instance?: string | null;
  varFiles?: string[] | null;
  stateFile?: string | null;
  reset?: boolean;
}

/** Returns nothing if the user cancels. */
export type Picker = (context: Context) => Promise<Pin | undefined>;

interface Item extends vscode.QuickPickItem {
  /** What the item pins, or a further question. */
  choice?: Pin | Picker;
  current?: boolean;
}

const separator = (label = ''): Item => ({ label, kind: vscode.QuickPickItemKind.Separator });

const within = (context: Context, file: string): string => plain(path.relative(context.root, file));

/** The whole path of a file outside the root would fill the status bar. */
function shortName(context: Context, file: string): string {
  return file.startsWith(context.root + path.sep) ? within(context, file) : plain(path.basename(file));
}

export function describeVarFiles(context: Context): string {
  const files = [...(context.automaticVarFiles ?? []), ...(context.varFiles ?? [])];
  return files.map((file) => shortName(context, file)).join(', ') || 'no variable file';
}

export function describeState(context: Context): string {
  return context.stateFile ? shortName(context, context.stateFile) : 'empty state';
}

/** Shows a list that starts on the current item, which has a tick. */
async function pickOne(context: Context, title: string, items: Item[]): Promise<Pin | undefined> {
  const list = vscode.window.createQuickPick<Item>();
  list.title = title;
  list.items = items.map((item) => ({ iconPath: new vscode.ThemeIcon(item.current ? 'check' : 'blank'), ...item }));
  list.activeItems = list.items.filter((item) => item.current).slice(0, 1);
  const picked = await new Promise<Item | undefined>((resolve) => {
    list.onDidAccept(() => resolve(list.selectedItems[0]));
    list.onDidHide(() => resolve(undefined));
    list.show();
  });
  list.dispose();
  return typeof picked?.choice === 'function' ? picked.choice(context) : picked?.choice;
}

async function browse(context: Context, title: string): Promise<string | undefined> {
  const files = await vscode.window.showOpenDialog({ title, defaultUri: vscode.Uri.file(context.root) });
  return files?.[0]?.fsPath;
}

/** The file comes after those in use, so its values win. */
async function browseForVarFile(context: Context): Promise<Pin | undefined> {
  const file = await browse(context, 'Add a variable file');
  return file ? { varFiles: [...(context.varFiles ?? []).filter((other) => other !== file), file] } : undefined;
}

async function browseForState(context: Context): Promise<Pin | undefined> {
  const stateFile = await browse(context, 'A state file, or the output of terraform show -json');
  return stateFile ? { stateFile } : undefined;
}

function varFileItems(context: Context): (Item & { file: string })[] {
  const chosen = context.varFiles ?? [];
  return [...new Set([...chosen, ...(context.varFileChoices ?? [])])].map((file) => (
    { label: within(context, file), current: chosen.includes(file), picked: chosen.includes(file), choice: { varFiles: [file] }, file }
  ));
}

async function pickSeveralVarFiles(context: Context): Promise<Pin | undefined> {
  const picked = await vscode.window.showQuickPick(varFileItems(context), { canPickMany: true, placeHolder: 'A later file overrides an earlier one' });
  return picked && { varFiles: picked.map((item) => item.file) };
}

export const pickVarFiles: Picker = (context) => {
  const files = varFileItems(context);
  return pickOne(context, `Variable files of ${plain(context.label)}`, [
    ...files,
    separator(),
    ...(files.length > 1 ? [{ label: 'Several…', choice: pickSeveralVarFiles }] : []),
    { label: 'Browse…', description: 'add any file', choice: browseForVarFile },
    { label: 'None', description: 'only terraform.tfvars and *.auto.tfvars', choice: { varFiles: [] } },
    { label: 'Default', description: 'from the environment and the settings', choice: { varFiles: null } },
  ]);
};

export const pickState: Picker = (context) => pickOne(context, `State of ${plain(context.label)}`, [
  ...[...new Set([context.stateFile, ...(context.stateFileChoices ?? [])])].filter(Boolean).map((stateFile) => (
    { label: within(context, stateFile), current: stateFile === context.stateFile, choice: { stateFile } }
  )),
  { label: 'Empty state', description: 'predict a first apply', current: !context.stateFile, choice: { stateFile: '' } },
  separator(),
  { label: 'Browse…', description: 'a state file, or the output of terraform show -json', choice: browseForState },
  { label: 'Default', description: 'from the environment and the settings', choice: { stateFile: null } },
]);

export const pickInstance: Picker = (context) => pickOne(context, `Module instances in ${plain(context.label)}`, [
  { label: 'All', description: 'every instance of this module', current: !context.instance, choice: { instance: null } },
  ...(context.instances ?? []).map((instance) => ({ label: plain(instance), current: instance === context.instance, choice: { instance } })),
]);

export const pickEnvironment: Picker = (context) => pickOne(context, 'Environment for hints, previews and the plan', [
  ...context.environments.map(({ root, name, label }) => (
    { label: plain(label), current: root === context.root && name === context.environment, choice: { root, environment: name } }
  )),
  separator(plain(context.label)),
  { label: 'Variable files…', description: describeVarFiles(context), choice: pickVarFiles },
  { label: 'State…', description: describeState(context), choice: pickState },
  ...(context.instances?.length ? [{ label: 'Module instance…', description: plain(context.instance) || 'all', choice: pickInstance }] : []),
  { label: 'Browse…', description: 'add any variable file', choice: browseForVarFile },
  separator(),
  { label: 'Reset', description: 'forget all choices in this workspace', choice: { reset: true } },
]);
