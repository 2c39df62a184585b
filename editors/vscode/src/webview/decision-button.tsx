// A decision takes a click or a chord. Space and Enter may be the typing of someone who thinks the focus is elsewhere.

import type { ComponentChildren } from "preact";
import { isAmidStrayTyping } from "./stray-typing";

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

export function isChord(key: KeyboardEvent, name: string): boolean {
  return (key.ctrlKey || key.metaKey) && !key.altKey && !key.shiftKey && key.key === name;
}

export function isDecisionKey(key: KeyboardEvent): boolean {
  return isChord(key, "Enter");
}

interface Props {
  label: string;
  run: () => unknown;
  children: ComponentChildren;
  control?: string;
  title?: string;
  isPrimary?: boolean;
  isDisabled?: boolean;
  /** Enter alone is enough, for a move that decides no gate. */
  takesEnter?: boolean;
}

export function DecisionButton({ label, run, children, control, title, isPrimary, isDisabled, takesEnter }: Props) {
  const followKey = (key: KeyboardEvent) => {
    if (key.key !== " " && key.key !== "Enter") return;
    key.preventDefault();
    key.stopPropagation();
    const isMeant = isDecisionKey(key) || (takesEnter && key.key === "Enter");
    if (isMeant && !key.repeat && !isDisabled && !isAmidStrayTyping(key)) run();
  };
  // The second half of a double click could land on the next gate, or on the next note.
  const followClick = (click: MouseEvent) => click.detail <= 1 && !isDisabled && run();
  return (
    <button
      class={isPrimary ? "primary" : "secondary"}
      aria-label={label}
      aria-disabled={isDisabled ?? false}
      data-control={control}
      title={title}
      onKeyDown={followKey}
      onKeyUp={(key) => key.key === " " && key.preventDefault()}
      onClick={followClick}
    >
      {children}
    </button>
  );
}
