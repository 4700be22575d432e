// A finished row shows what the agent wants of the user, if its reply ends with that, and otherwise the reply's opening.
import {type ReplyLine, readReplyLines, removeMarks} from './reply-lines';
import {excerpt} from './text';

/** `subject` is the sentence before a request that leans on it, and otherwise empty. */
type Asked = {text: string; subject: string};

const nothingAsked: Asked = {text: '', subject: ''};

/** Of a longer reply, only this much of each end is read. */
const endLength = 16_000;
const quotedLength = 1000;
const closingSentences = 3;
const remarkLength = 200;
const summaryLength = 300;
/** The sentence before a question is cut to this, so that a row still has room for the question. */
const subjectLength = 120;
const shortestSubject = 20;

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

/** A question that makes no sense without the sentence before it. */
const leaning = new RegExp(
  [
    /\b(it|its|them|they|their|these|those|this|either|both|anyway|instead|the (same|rest|others?|former|latter))\b/,
    // In "confirm that the tests pass" and "the tests that fail", the word points at nothing earlier.
    /\b(is|was|does|did|would|will|should|can|with|of|for|about|on|to|like) that\b|\bthat( (one|too|now|first|up|in|out))?\s*([?.!,]|$)/,
    /\b(do|fix|change|update|remove|delete|add|keep|use|run|apply|try|revert) (that|so|one)\b/,
    /\bwhich (ones?|do|would|should|shall|is|to|way|option|approach)\b|^which\W*$/,
    /\b(proceed|continue|go ahead|go on|carry on|keep going|retry|try again)( now)?\s*[?,(]/,
    /^(ok(ay)?|right|agreed?|sounds? (good|ok|right)|makes? sense|(any )?(thoughts|objections)|what do you think|yes or no)\W*$/,
    /\b(should|shall|may|can) (I|we)\?|\bwant me to\?|\b(do|like( me)? to do)\?/,
  ]
    .map(({source}) => source)
    .join('|'),
  'i',
);

/** It says nothing that a question could be about. */
const exclamation = /^\W*(perfect|great|excellent|good|ok(ay)?|(all )?(done|set))[.!*_\s]*$/i;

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
function findAsking(paragraph: ReplyLine): string[] {
  const sentences = sentencesOf(paragraph).slice(-closingSentences);
  const isAnswered = (sentence: string, index: number): boolean =>
    index < sentences.length - 1 && rhetorical.test(wordsOf(sentence));
  const first = sentences.findIndex((sentence, index) => asks(sentence) && !isAnswered(sentence, index));
  return first === -1 ? [] : sentences.slice(first).map(removeMarks);
}

function quote({kind, text}: ReplyLine): string {
  const start = text.slice(0, quotedLength);
  return kind === 'code' ? start : removeMarks(start);
}

function isParagraph({kind}: ReplyLine): boolean {
  return kind === 'prose' || kind === 'heading';
}

/** The sentence before the last `count` of these lines' last paragraph. Code and tables are passed over. */
function findSubject(lines: ReplyLine[], count: number): string {
  const said = lines.filter(({kind}, index) => kind === 'prose' || kind === 'item' || index === lines.length - 1);
  const sentence =
    said
      .slice(-4)
      .flatMap(sentencesOf)
      .filter(each => !exclamation.test(each))
      .at(-count - 1) ?? '';
  return removeMarks(sentence).replace(/(?<=[\p{L}\d])$|:$/u, '.');
}

/** What the last paragraph asks, with the options or the command below it; or else the questions that its list ends in. */
function findRequest(lines: ReplyLine[]): Asked {
  const start = lines.findLastIndex(isParagraph);
  const paragraph = lines[start];
  const sentences = paragraph ? findAsking(paragraph) : [];
  const asking = sentences.join(' ');
  const below = lines.slice(start + 1);
  const leans = leaning.test(sentences[0] ?? '');
  if (below.length === 0) return {text: asking, subject: leans ? findSubject(lines, sentences.length) : ''};
  const items = below.filter(({kind}) => kind === 'item');
  if (asking !== '' && !rhetorical.test(asking))
    return {
      text: `${asking} ${(items.length > 0 ? items : below).slice(0, 20).map(quote).join(' / ')}`,
      // The options below say what "which one" means, and so does the command below "run this:".
      subject: leans && !/\bwhich\b|:$/i.test(asking) ? findSubject(lines.slice(0, start + 1), sentences.length) : '',
    };
  const questions = items
    .slice(-20)
    .filter(({text}) => question.test(text) && !isPleasantry(text.slice(-quotedLength)));
  const isAsked = questions.length > 0 && questions.at(-1) === items.at(-1);
  return isAsked ? {text: questions.map(quote).join(' '), subject: ''} : nothingAsked;
}

function withoutPleasantries(lines: ReplyLine[]): ReplyLine[] {
  return lines.slice(0, lines.findLastIndex(line => !isParagraph(line) || sentencesOf(line).length > 0) + 1);
}

function withoutSources(lines: ReplyLine[]): ReplyLine[] {
  const start = lines.findLastIndex(isParagraph);
  const title = lines[start];
  const isSources = title && sourcesTitle.test(quote(title)) && findAsking(title).length === 0;
  return isSources ? withoutPleasantries(lines.slice(0, start)) : lines;
}

/** A request may be followed by one remark, such as a recommendation, and by a list of sources. */
function findClosingRequest(all: ReplyLine[]): Asked {
  const lines = withoutSources(withoutPleasantries(all));
  const closing = findRequest(lines);
  const remark = lines.at(-1);
  if (closing.text !== '' || !remark || !isParagraph(remark)) return closing;
  const above = withoutPleasantries(lines.slice(0, -1));
  const earlier = findRequest(above);
  const kind = above.at(-1)?.kind;
  if (kind === 'item') return earlier;
  const isOpen = kind !== 'heading' && (forUser.test(earlier.text) || request.test(wordsOf(earlier.text)));
  return isOpen && remark.text.length <= remarkLength ? earlier : nothingAsked;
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

/** The subject gives way, so that cutting the summary never takes the request. */
function joinAsked({text, subject}: Asked): string {
  const room = Math.min(subjectLength, summaryLength - text.length - 2);
  if (subject === '' || room < shortestSubject) return text;
  return `${subject.length > room ? `${subject.slice(0, room).replace(/\s+\S{0,20}$|[\ud800-\udbff]$/, '')}…` : subject} ${text}`;
}

/** One safe line; empty if the reply is. */
export function summarizeReply(reply: string): string {
  const ends = reply.length > 2 * endLength ? `${reply.slice(0, endLength)}\n\n${reply.slice(-endLength)}` : reply;
  const lines = readReplyLines(ends);
  return excerpt(joinAsked(findClosingRequest(lines)) || quoteOpening(lines) || reply, summaryLength);
}
