import { EventEmitter, type Memento } from "vscode";
import { draftKeyOf } from "../shared/cards";
import type { Remark } from "../shared/protocol";

const REASON = "reason ";
const REMARKS = "remarks ";

/** The reasons and remarks that have been typed. They are kept with the workspace until a decision takes them. */
export class Drafts {
  private readonly remarksChanged = new EventEmitter<void>();
  readonly onDidChangeRemarks = this.remarksChanged.event;

  constructor(private readonly state: Memento) {}

  reasonOf(uri: string): string {
    return this.state.get(REASON + draftKeyOf(uri), "");
  }

  /** By `draftKeyOf`. */
  reasons(): Record<string, string> {
    const keys = this.state.keys().filter((key) => key.startsWith(REASON));
    return Object.fromEntries(keys.map((key) => [key.slice(REASON.length), this.state.get(key, "")]));
  }

  keepReason(uri: string, text: string): void {
    void this.state.update(REASON + draftKeyOf(uri), text || undefined);
  }

  remarksOf(uri: string): Remark[] {
    return this.state.get<Remark[]>(REMARKS + draftKeyOf(uri), []);
  }

  keepRemarks(uri: string, remarks: Remark[]): void {
    const written = remarks.filter((remark) => remark.text.trim());
    void this.state.update(REMARKS + draftKeyOf(uri), written.length > 0 ? written : undefined);
    this.remarksChanged.fire();
  }
}
