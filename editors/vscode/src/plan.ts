// The outline and the links of the predicted plan.
import * as vscode from 'vscode';
import type { Location, Range } from 'vscode-languageclient';

export interface PlanSection {
  name: string;
  range: Range;
  children?: PlanSection[];
}

export interface PlanLink {
  range: Range;
  target: Location;
}

function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function symbolOf({ name, range, children }: PlanSection): vscode.DocumentSymbol {
  const whole = rangeOf(range);
  const kind = children ? vscode.SymbolKind.Module : vscode.SymbolKind.Object;
  const symbol = new vscode.DocumentSymbol(name, '', kind, whole, whole.with({ end: whole.start }));
  symbol.children = children?.map(symbolOf) ?? [];
  return symbol;
}

export function linkOf({ range, target }: PlanLink): vscode.DocumentLink {
  const { line, character } = target.range.start;
  const link = new vscode.DocumentLink(rangeOf(range), vscode.Uri.parse(target.uri).with({ fragment: `L${line + 1},${character + 1}` }));
  link.tooltip = 'Go to the source';
  return link;
}
