// The user's choices, as the workspace keeps them from one server to the next.
import type { Memento } from 'vscode';

/** The files that were chosen for one environment. */
interface Inputs {
  root: string;
  environment: string;
  varFiles?: string[];
  stateFile?: string;
}

/** The server writes this, and takes it back at its start. */
export interface Choices {
  version: 2;
  root?: string;
  environment?: string;
  instance?: string;
  inputs?: Inputs[];
}

/** hcl-ls 0.1.0 kept each pin command under a key: "root", "instance", "varFiles ROOT" or "stateFile ROOT". A null lifted a choice. */
type Version1 = [key: string, pin: { root?: string | null; instance?: string | null; varFiles?: string[] | null; stateFile?: string | null }][];

/** The root of a file choice is taken from its key. The command only named the file that was open, which several roots may share. */
function migrate(pins: Version1): Choices {
  const choices: Choices = { version: 2 };
  const inputs = new Map<string, Inputs>();
  for (const [key, pin] of pins) {
    if (key === 'root' || key === 'instance') {
      choices[key] = pin[key] ?? undefined;
      continue;
    }
    const root = key.slice(key.indexOf(' ') + 1);
    const earlier = inputs.get(root);
    inputs.set(root, { root, environment: '', varFiles: pin.varFiles ?? earlier?.varFiles, stateFile: pin.stateFile ?? earlier?.stateFile });
  }
  return { ...choices, inputs: [...inputs.values()] };
}

export function loadChoices(memory: Memento): Choices {
  return memory.get<Choices>('choices') ?? migrate(memory.get<Version1>('pins', []));
}

export async function saveChoices(memory: Memento, choices: Choices): Promise<void> {
  await memory.update('choices', choices);
}
