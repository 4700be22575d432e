// A finished row shows what the agent wants of the user, if its reply ends with that, and otherwise the reply's opening.
import {type ReplyLine, readReplyLines, removeMarks} from './reply-lines';
import {excerpt} from './text';

/** Of a longer reply, only this much of each end is read. */
const endLength = 16_000;
const quotedLength = 1000;
const closingSentences = 3;
const remarkLength = 200;

const sentenceEnd = /(?<=[.!?؟\u037e።፧।։][*_)]{0,3})(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+|(?<=[。！？])(?![*_）」])|\n/u;

/** A mark inside quotes or code asks the user nothing. Greek asks with a semicolon, and Armenian inside a word. */
const question =
  /(?:[?？؟⁇⁈⁉‽፧\u037e]|\p{Script=Greek};|か。)(?:[!！*_)）\s\p{Extended_Pictographic}]|\ufe0f){0,12}$|՞|^¿/u;

const request = new RegExp(
  [
    /(^|[,;:—-] ?|\b(and|so|but|then) )(please|kindly) (?!note\b)/,
    /\b(let me know|tell me) (which|what|whether|when|where|how|who|once|your|the|to)\b/,
    /\b(I|we)('ll| will| still| just| first)? need (you|your)\b/,
    /\b(I|we) need\b.*\b(from you|before (I|we)|to (continue|proceed))\b/,
    /\b(I|we) (can't|cannot|can not|won't be able to|am unable to) (continue|proceed|go on|go further|finish)\b/,
    /\bI'm (blocked|unable to (continue|proceed))\b/,
    /\b(waiting for|awaiting) (you|your)\b/,
    /\byou('ll| will)? (need|have) to\b/,
    /(?<!\b(not|never|longer|nothing) |n't )\b(needs?|requires?|awaits|pending) your (approval|confirmation|decision|input|answer|review|permission|go-ahead|sign-off|ok)\b/,
    /^(blocked|(action|approval|decision|input) (needed|required))(:(?! (none|nothing|no|0)\W*$)| on\b| [–—-])/,
    /(^|[,;:] |\b(then|just) )(reply|respond|answer|say) (with\b|yes\b|the word\b|["“'])/,
    /^(can|could|would|will) you\b|[([]y(es)?\/no?[)\]]\W*$/,
    /^(choose|pick|select|confirm) (one|an? |which|whether)/,
    /^(por favor|bitte|veuillez|merci de|per favore|пожалуйста)[ ,]/,
    /(^|[，：])请(?![求注])|ください[。：:]?$|주세요[.:]?$/,
  ]
    .map(({source}) => source)
    .join('|'),
  'i',
);

/** An offer of more help, which waits for no answer. */
const pleasantry = new RegExp(
  [
    /\b(let me know|tell me|just ask|reach out) (if|should)\b/,
    /^if (you|there)\b.*\b(let me know|just ask|tell me|reach out)\W*$/,
    /\b(anything|something) else( (I can|you('d| would)? (like|need|want))\b.*| for you| today)?\W*$/,
    /\bany (other |more |further )?questions\W*$/,
    /\b(feel free|don't hesitate|happy to help|hope (this|that) helps|happy coding|good luck)\b/,
    /^(thanks|thank you)\W*$/,
    /algo más\?$|autre chose ?\?$|sonst noch (et)?was\b|还有(什么|其他)|如[有果].*请|何かあれば/,
  ]
    .map(({source}) => source)
    .join('|'),
  'i',
);

/** A question that the list or the code below it answers, such as "What changed?". */
const rhetorical = /^(what|why|how)\b(?!.*\b(you|your|I|we|should|shall)\b)/i;

/** A question that only the user can answer, so that a remark below it is not its answer. */
const forUser =
  /\b((should|shall|may|can) (I|we)|(do|did|would|will|can|could|are|have) you|want me to)\b|^(which|ok(ay)? to|ready to|proceed|continue|go ahead)\b/i;

const sourcesTitle = /^(sources?|references?|citations?)(:|$)/i;

function wordsOf(sentence: string): string {
  return removeMarks(sentence).replaceAll('’', "'");
}

function isPleasantry(sentence: string): boolean {
  const words = wordsOf(sentence);
  // "Shall I commit this, or is there anything else?" still asks something.
  return pleasantry.test(words) && !(question.test(sentence) && /, or\b/.test(words));
}

function asks(sentence: string): boolean {
  return question.test(sentence) || request.test(wordsOf(sentence));
}

function sentencesOf({text}: ReplyLine): string[] {
  return text
    .slice(-quotedLength)
    .split(sentenceEnd)
    .filter(sentence => /\p{L}/u.test(sentence) && !isPleasantry(sentence));
}

/** The paragraph's last sentences, from the first of them that asks something. */
function findAsking(paragraph: ReplyLine): string {
  const sentences = sentencesOf(paragraph).slice(-closingSentences);
  const isAnswered = (sentence: string, index: number): boolean =>
    index < sentences.length - 1 && rhetorical.test(wordsOf(sentence));
  const first = sentences.findIndex((sentence, index) => asks(sentence) && !isAnswered(sentence, index));
  return first === -1 ? '' : sentences.slice(first).map(removeMarks).join(' ');
}

function quote({kind, text}: ReplyLine): string {
  const start = text.slice(0, quotedLength);
  return kind === 'code' ? start : removeMarks(start);
}

function isParagraph({kind}: ReplyLine): boolean {
  return kind === 'prose' || kind === 'heading';
}

/** What the last paragraph asks, with the options or the command below it; or else the questions that its list ends in. */
function findRequest(lines: ReplyLine[]): string {
  const start = lines.findLastIndex(isParagraph);
  const paragraph = lines[start];
  const asking = paragraph ? findAsking(paragraph) : '';
  const below = lines.slice(start + 1);
  if (below.length === 0) return asking;
  const items = below.filter(({kind}) => kind === 'item');
  if (asking !== '' && !rhetorical.test(asking))
    return `${asking} ${(items.length > 0 ? items : below).slice(0, 20).map(quote).join(' / ')}`;
  const questions = items
    .slice(-20)
    .filter(({text}) => question.test(text) && !isPleasantry(text.slice(-quotedLength)));
  return questions.length > 0 && questions.at(-1) === items.at(-1) ? questions.map(quote).join(' ') : '';
}

function withoutPleasantries(lines: ReplyLine[]): ReplyLine[] {
  return lines.slice(0, lines.findLastIndex(line => !isParagraph(line) || sentencesOf(line).length > 0) + 1);
}

function withoutSources(lines: ReplyLine[]): ReplyLine[] {
  const start = lines.findLastIndex(isParagraph);
  const title = lines[start];
  const isSources = title && sourcesTitle.test(quote(title)) && findAsking(title) === '';
  return isSources ? withoutPleasantries(lines.slice(0, start)) : lines;
}

/** A request may be followed by one remark, such as a recommendation, and by a list of sources. */
function findClosingRequest(all: ReplyLine[]): string {
  const lines = withoutSources(withoutPleasantries(all));
  const closing = findRequest(lines);
  const remark = lines.at(-1);
  if (closing !== '' || !remark || !isParagraph(remark)) return closing;
  const above = withoutPleasantries(lines.slice(0, -1));
  const earlier = findRequest(above);
  const kind = above.at(-1)?.kind;
  if (kind === 'item') return earlier;
  const isOpen = kind !== 'heading' && (forUser.test(earlier) || request.test(wordsOf(earlier)));
  return isOpen && remark.text.length <= remarkLength ? earlier : '';
}

/** A table makes no sense on one line, so it is quoted only if the reply has nothing else. */
function quoteOpening(all: ReplyLine[]): string {
  const lines = all.every(({kind}) => kind === 'table') ? all : all.filter(({kind}) => kind !== 'table');
  let opening = '';
  for (const [index, line] of lines.entries()) {
    const needsColon = line.kind === 'heading' && index < lines.length - 1 && /[\p{L}\d]$/u.test(line.text.slice(-2));
    opening += `${quote(line)}${needsColon ? ':' : ''}\n`;
    if (opening.length > quotedLength) break;
  }
  return opening.trimEnd();
}

/** One safe line; empty if the reply is. */
export function summarizeReply(reply: string): string {
  const ends = reply.length > 2 * endLength ? `${reply.slice(0, endLength)}\n\n${reply.slice(-endLength)}` : reply;
  const lines = readReplyLines(ends);
  return excerpt(findClosingRequest(lines) || quoteOpening(lines) || reply);
}
