// The code of a review: its commit, and the files that changed.

import type { ChangedFile, CodeChanges, CodeReview } from "../shared/protocol";
import { host } from "./host";
import { Sentence } from "./parts";
import { RemarksOnLines } from "./remarks";
import { Action } from "./review-actions";

function File({ file, open }: { file: ChangedFile; open: () => void }) {
  return (
    <li>
      <span class="muted">{file.change}</span>
      <button class="link" title="Open the difference of this file" onClick={open}>
        {file.oldPath && `${file.oldPath} → `}
        {file.path}
      </button>
      {file.added === undefined ? (
        <span class="muted">binary or large</span>
      ) : (
        <span>
          <span class="lines-added">+{file.added}</span> <span class="lines-removed">−{file.removed}</span>
        </span>
      )}
    </li>
  );
}

interface ChangesProps {
  uri: string;
  changes: CodeChanges;
  name: string;
  sinceRejection?: boolean;
}

function Changes({ uri, changes, name, sinceRejection = false }: ChangesProps) {
  const { summary, files, total } = changes;
  const open = (path?: string) => host.postMessage({ type: "showCode", uri, sinceRejection, path });
  const shortcut = sinceRejection ? "l" : "d";
  return (
    <div role="group" aria-label={name}>
      <p class="buttons">
        <Action name={name} shortcut={shortcut} isDisabled={total === 0} run={() => open()} />
        <span class="muted">{summary}</span>
      </p>
      <ul class="files">
        {files.map((file) => (
          <File file={file} open={() => open(file.path)} />
        ))}
      </ul>
      {total > files.length && <p class="muted">and {total - files.length} more</p>}
    </div>
  );
}

export function Code({ uri, code }: { uri: string; code: CodeReview }) {
  const { commit, branch, problem, warnings, whole, sinceRejection } = code;
  const wholeName = code.isLater ? "Diff since your approval" : "Diff of the whole task";
  const cautions = problem ? [problem, ...warnings] : warnings;
  return (
    <section class={cautions.length > 0 ? "box code attention" : "box code"} aria-label="Code">
      <h3>Code</h3>
      {commit && (
        <p>
          <code>{commit.slice(0, 10)}</code> on {branch ? <code>{branch}</code> : "a detached head"}
        </p>
      )}
      {cautions.map((caution) => (
        <p>
          <Sentence text={caution} />
        </p>
      ))}
      {sinceRejection && <Changes uri={uri} changes={sinceRejection} name="Diff since your rejection" sinceRejection />}
      {whole && <Changes uri={uri} changes={whole} name={wholeName} />}
      <RemarksOnLines />
    </section>
  );
}
