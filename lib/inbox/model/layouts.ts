// Keyboards that type no Latin letters. A terminal sends only the character, so its key's place is looked up here.

/** The three rows of letter keys from left to right, the same with Shift, and the digits where those differ. */
type Layout = [letters: string, shifted: string, digits?: string];

const qwerty: Layout = ["qwertyuiop[]asdfghjkl;'zxcvbnm,./", 'QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>?', '1234567890'];

/** Each language's standard X11 layout. Where two disagree on a letter, the first is tried first. */
const layouts: Record<string, Layout> = {
  ru: ['йцукенгшщзхъфывапролджэячсмитьбю.', 'ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,'],
  uk: ['йцукенгшщзхїфівапролджєячсмитьбю.', 'ЙЦУКЕНГШЩЗХЇФІВАПРОЛДЖЄЯЧСМИТЬБЮ,'],
  be: ["йцукенгшўзх'фывапролджэячсмітьбю.", "ЙЦУКЕНГШЎЗХ'ФЫВАПРОЛДЖЭЯЧСМІТЬБЮ,"],
  sr: ['љњертзуиопшђасдфгхјклчћжџцвбнм,.-', 'ЉЊЕРТЗУИОПШЂАСДФГХЈКЛЧЋЖЏЦВБНМ;:_'],
  mk: ['љњертѕуиопшѓасдфгхјклчќзџцвбнм,./', 'ЉЊЕРТЅУИОПШЃАСДФГХЈКЛЧЌЗЏЦВБНМ;:?'],
  bg: [',уеишщксдзц;ьяаожгтнвмчюйъэфхпрлб', 'ыУЕИШЩКСДЗЦ§ѝЯАОЖГТНВМЧЮЙЪЭФХПРЛБ'],
  el: [";ςερτυθιοπ[]ασδφγηξκλ 'ζχψωβνμ,./", ': ΕΡΤΥΘΙΟΠ{}ΑΣΔΦΓΗΞΚΛ "ΖΧΨΩΒΝΜ<>?'],
  he: ["/'קראטוןםפ][שדגכעיחלךף,זסבהנמצתץ.", 'QWERTYUIOP}{ASDFGHJKL:"ZXCVBNM><?'],
  ar: ['ضصثقفغعهخحجدشسيبلاتنمكطئءؤرﻻىةوزظ', '\u064e\u064b\u064f\u064cﻹإ`÷×؛<>\u0650\u064d][ﻷأـ،/:"~\u0652}{ﻵآ\',.؟'],
  fa: [
    'ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپو./',
    '\u0652\u064c\u064d\u064b\u064f\u0650\u064e\u0651][}{ؤئيإأآة»«:؛ك\u0653ژ\u0670\u200c\u0654ء><؟',
    '۱۲۳۴۵۶۷۸۹۰',
  ],
  th: [
    'ๆไำพะ\u0e31\u0e35รนยบลฟหกดเ\u0e49\u0e48าสวงผปแอ\u0e34\u0e37ทมใฝ',
    '๐"ฎฑธ\u0e4d\u0e4aณฯญฐ,ฤฆฏโฌ\u0e47\u0e4bษศซ.()ฉฮ\u0e3a\u0e4c?ฒฬฦ',
    'ๅ/-ภถ\u0e38\u0e36คตจ',
  ],
  ka: ["ქწერტყუიოპ[]ასდფგჰჯკლ;'ზხცვბნმ,./", 'QჭEღთYUIOP{}AშDFGHჟKL:"ძXჩVBNM<>?'],
  hi: [
    '\u094c\u0948\u093e\u0940\u0942बहगदजड\u093c\u094b\u0947\u094d\u093f\u0941परकतचट\u0946\u0902मनवलस,.य',
    'औऐआईऊभङघधझढञओएअइउफऱखथछठऎ\u0901णऩऴळशष।य़',
    '१२३४५६७८९०',
  ],
  ko: ["ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ[]ㅁㄴㅇㄹㅎㅗㅓㅏㅣ;'ㅋㅌㅊㅍㅠㅜㅡ,./", 'ㅃㅉㄸㄲㅆ   ㅒㅖ'],
};

/** The language of a locale such as `sr_RS.UTF-8`, if it has a layout here; else empty. */
export function layoutOfLocale(locale: string): string {
  const [language = ''] = locale.split(/[_.@-]/);
  return Object.hasOwn(layouts, language) ? language : '';
}

function findPlace(language: string, character: string): string | undefined {
  const rows = layouts[language] ?? [];
  const layer = rows.findIndex(row => row?.includes(character));
  return qwerty[layer]?.[rows[layer]?.indexOf(character) ?? -1];
}

/**
 * The QWERTY character on the same key, and the layout that this implies. `current` wins where layouts disagree, and
 * decides whether punctuation is on a letter's key, as `;` is in Greek.
 */
export function findLatin(character: string, current: string): {latin: string; layout: string} {
  // An input method may give a letter in its full-width form.
  if (/^[！-～]$/.test(character)) return {latin: character.normalize('NFKC'), layout: current};
  if (/^[a-z\d ]$/i.test(character)) return {latin: character, layout: current};
  const candidates = /^\p{ASCII}$/u.test(character) ? [current] : [current, ...Object.keys(layouts)];
  const layout = candidates.find(language => findPlace(language, character)) ?? current;
  return {latin: findPlace(layout, character) ?? character, layout};
}
