// The marks on a risky request. Nothing here says that a request without a mark is safe.
import type {Risk} from '../../core/risks';
import type {Row} from '../../core/rows';
import {badge, bold, type Line, span, styles, wrap} from './cells';
import type {Glyphs} from './glyphs';

const words: Record<Risk, [tag: string, sentence: string]> = {
  deletes: ['deletes', 'deletes'],
  'force-push': ['force push', 'pushes by force'],
  sudo: ['sudo', 'runs as another user'],
  'runs-download': ['runs download', 'runs a download'],
  'outside-project': ['outside', 'writes outside the project'],
};

/** A narrow list has room only for the sign. */
export function riskTag({wait}: Row, glyphs: Glyphs, isShort: boolean): Line {
  const tags = wait?.risks?.map(risk => words[risk][0]) ?? [];
  if (tags.length === 0) return [];
  return [span(` ${glyphs.warning} ${isShort ? '' : `${tags.join(', ')} `}`, badge(styles.red)), span(' ')];
}

export function riskLines(row: Row | undefined, width: number, glyphs: Glyphs): Line[] {
  const sentences = row?.wait?.risks?.map(risk => words[risk][1]) ?? [];
  return sentences.length === 0
    ? []
    : wrap(`${glyphs.warning} This ${sentences.join(', and ')}.`, width, bold(styles.red));
}
