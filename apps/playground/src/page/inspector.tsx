/** The tabs beside the editor. Only the one in sight asks its worker for anything. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Reading } from "../protocol/machine-views.ts";
import { BlocksPanel } from "./panels/blocks.tsx";
import { BytesPanel } from "./panels/bytes.tsx";
import { LanesPanel } from "./panels/lanes.tsx";
import type { PanelProps } from "./panels/props.ts";
import { RegistersPanel } from "./panels/registers.tsx";
import { TilesPanel } from "./panels/tiles.tsx";
import { TimelinePanel } from "./panels/timeline.tsx";
import { Tabs } from "./widgets/tabs.tsx";

type Props = Omit<PanelProps, "reading" | "onReading">;
type Name = "Blocks" | "Bytes" | "Registers" | "Lanes" | "Tiles" | "Timeline";

export function Inspector(props: Props): JSX.Element {
  const [selected, select] = useState<Name>("Blocks");
  const [reading, onReading] = useState<Reading>("signed");
  const { launches = [], tiles = [] } = props.machine ?? {};
  const all = { ...props, reading, onReading };

  const tabs = {
    Blocks: { panel: <BlocksPanel {...all} /> },
    Bytes: { panel: <BytesPanel {...all} /> },
    Registers: { panel: <RegistersPanel {...all} /> },
    Lanes: {
      panel: <LanesPanel {...all} />,
      count: launches.flatMap(({ races }) => races).length,
      isAlarming: true,
    },
    Tiles: { panel: <TilesPanel {...all} />, count: tiles.length },
    Timeline: { panel: <TimelinePanel {...all} /> },
  };
  return (
    <Tabs label="Inspector" tabs={tabs} selected={selected} onSelect={select} />
  );
}
