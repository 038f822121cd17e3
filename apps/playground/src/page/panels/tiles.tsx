/** The live tiles, and the chosen one as a heat map. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks/use-answer.ts";
import { shortcuts } from "../state/commands.ts";
import { moveFocus } from "../widgets/roving-focus.ts";
import { Empty } from "./empty.tsx";
import { HeatMap } from "./heat-map.tsx";
import type { PanelProps } from "./props.ts";
import { ReadingPicker } from "./reading-picker.tsx";

export function TilesPanel(props: PanelProps): JSX.Element {
  const { runner, machine, reading, onCommand } = props;
  const [chosen, choose] = useState<string>();
  const { tiles = [] } = machine ?? {};
  const tile = tiles.find(({ name }) => name === chosen) ?? tiles[0];
  const picture = useAnswer(
    () => tile && runner.ask("picture", tile.name, reading),
    [tile, reading],
  );
  const seek = (): void => onCommand(shortcuts.tile.command);

  if (!tile)
    return (
      <Empty
        icon="tile"
        title="No tile is live"
        action={{ label: "Run past the next tile block", perform: seek }}
      >
        Tiles appear here as heat maps, with their fractals in the order of
        storage. The example <code>gemm.s</code> makes several.
      </Empty>
    );

  return (
    <div class="tiles">
      <div
        class="tile-list"
        role="toolbar"
        aria-label="Live tiles"
        onKeyDown={(event) => moveFocus(event, "ArrowLeft", "ArrowRight")}
      >
        {tiles.map(({ name, summary }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === tile.name}
            tabIndex={name === tile.name ? 0 : -1}
            onClick={() => choose(name)}
          >
            <strong>{name}</strong> <small>{summary}</small>
          </button>
        ))}
      </div>
      <header>
        <h2>{tile.name}</h2>
        <p>{tile.line && `made at line ${tile.line}`}</p>
        {!tile.isTyped && <ReadingPicker {...props} />}
      </header>
      {picture && (
        <HeatMap
          picture={picture}
          reading={tile.isTyped ? undefined : reading}
        />
      )}
    </div>
  );
}
