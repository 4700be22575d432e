import {Problem} from './errors';

/** A held key has repeated by this time: keyboards start 250 to 700 ms after the press. */
export const firstRepeatMs = 750;

const units: Record<string, number> = {s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000};
const forms =
  'Give a delay such as 30m or +1h30m, a time such as 14:00, or a date such as 2027-01-31 or "2027-01-31 09:00".';

/** `text` is such as `1h30m`, in lower case and with no spaces. */
export function parseDelay(text: string): number | null {
  if (!/^\+?(\d+(\.\d+)?[smhd])+$/.test(text)) return null;
  return [...text.matchAll(/([\d.]+)([smhd])/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * (units[unit ?? ''] ?? 0),
    0,
  );
}

function parseClock(text: string, now: number): number | null {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  if (!hours) return null;
  const today = new Date(now);
  const onDay = (later: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + later, Number(hours), Number(minutes)).getTime();
  // On the night when the clocks go back, a time can come twice, and Date gives the first.
  const again = onDay(0) + 3_600_000;
  const times = [onDay(0), ...(formatTime(again) === formatTime(onDay(0)) ? [again] : []), onDay(1)];
  return times.find(time => time > now) ?? null;
}

function parseDate(text: string): number | null {
  const [, day, clock = '00:00', zone = ''] =
    /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}${zone}`);
  // Date.parse takes 31 February for a day in March.
  return Number.isNaN(time) || new Date(`${day}T00:00Z`).toISOString().slice(0, 10) !== day ? null : time;
}

/** A moment in the future, in local time unless it names a zone. */
export function parseWhen(given: string, now: number): number {
  const text = given.trim();
  const delay = parseDelay(text.toLowerCase().replaceAll(' ', ''));
  const time = delay === null ? (parseClock(text, now) ?? parseDate(text.toUpperCase())) : Math.round(now + delay);
  if (time === null || time > 8e15) throw new Problem(`"${given}" is not a time.`, forms, 2);
  if (time < now) throw new Problem(`"${given}" is in the past.`, forms, 2);
  return time;
}

/** Local time, as 2027-01-31 09:05. */
export function formatTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
