import type { Fabric, FastReport, KesReport } from '../generated/abi.js';
import { call, filled, names } from './call.js';
import { sizeOf } from './memory.js';

/** A preset's name, or figures that replace those of a preset or of the default fabric. */
export type FabricOptions = string | (Partial<Fabric> & { preset?: string });

export function fabricPresets(): string[] {
  return names((index) => call('twill_fabric_preset_name', index));
}

/** All the figures of a fabric. */
export function fabric(options: FabricOptions = {}): Fabric {
  const { preset, ...figures } = typeof options === 'string' ? { preset: options } : options;
  const base = filled<Fabric>((out) => {
    if (preset === undefined) call('twill_fabric_defaults', out, sizeOf('twill_fabric'));
    else call('twill_fabric_preset', out, preset);
  });
  return { ...base, ...figures };
}

/** A fabric from a FAST report. `base` gives what the report does not measure. */
export function fabricFromFast(report: Partial<FastReport>, base?: FabricOptions): Fabric {
  const figures = fabric(base);
  call('twill_fabric_from_fast', figures, report);
  return figures;
}

/** A fabric from a KES-F report. `base` gives what the report does not measure. */
export function fabricFromKes(report: Partial<KesReport>, base?: FabricOptions): Fabric {
  const figures = fabric(base);
  call('twill_fabric_from_kes', figures, report);
  return figures;
}
