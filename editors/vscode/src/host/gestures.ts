import type { CodeLens } from "vscode";
import type { MoveArgument } from "../shared/protocol";

/** The usual limit of a double click. Nobody reads a lens and clicks it in less. */
const GLANCE_MS = 500;

/**
 * One click on a lens makes one move, and the one that was aimed at. VS Code gives a lens no click count, and by the
 * time of a click another move may be under the pointer. So only the time tells.
 */
export class Gestures {
  private lastAt = -Infinity;
  private moves = 0;
  /** By the URI in their commands. */
  private readonly lenses = new Map<string, { offered: string; since: number }>();

  sawLenses(lenses: CodeLens[]): void {
    const argument = lenses[0]?.command?.arguments?.[0] as MoveArgument | undefined;
    if (!argument) return;
    const offered = JSON.stringify(lenses.map((lens) => lens.command?.title));
    const before = this.lenses.get(argument.uri);
    if (before?.offered === offered) return;
    this.lenses.set(argument.uri, { offered, since: before ? performance.now() : -Infinity });
  }

  haveLensesJustChanged(uri: string): boolean {
    return performance.now() - (this.lenses.get(uri)?.since ?? -Infinity) < GLANCE_MS;
  }

  /** Call it once for each click. */
  isRepeat(): boolean {
    const isRepeat = this.moves > 0 || performance.now() - this.lastAt < GLANCE_MS;
    this.lastAt = performance.now();
    return isRepeat;
  }

  /** A slow machine delivers the second click late, so the wait starts over when the move has been made. */
  async during<T>(move: Promise<T>): Promise<T> {
    this.moves++;
    try {
      return await move;
    } finally {
      this.moves--;
      this.lastAt = performance.now();
    }
  }
}
