export interface ZonedTime {
  timezone: string;
  /** ISO 8601 with the zone's offset. */
  datetime: string;
  weekday: string;
}

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

function part(instant: number, timeZone: string, options: Intl.DateTimeFormatOptions, type: string): string {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { ...options, timeZone });
  } catch {
    throw new Error(`"${timeZone}" is not a time zone. Use an IANA name such as Europe/Paris.`);
  }
  return format.formatToParts(instant).find((found) => found.type === type)?.value ?? '';
}

function offsetAt(instant: number, zone: string): { text: string; ms: number } {
  const name = part(instant, zone, { timeZoneName: 'longOffset' }, 'timeZoneName');
  const [, sign = '+', hours = '00', minutes = '00'] = /([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return {
    text: `${sign}${hours}:${minutes}`,
    ms: Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE,
  };
}

export function inZone(instant: number, timezone: string): ZonedTime {
  const offset = offsetAt(instant, timezone);
  return {
    timezone,
    datetime: new Date(instant + offset.ms).toISOString().slice(0, 19) + offset.text,
    weekday: part(instant, timezone, { weekday: 'long' }, 'weekday'),
  };
}

/** The instant at which clocks in the zone show `time`: `HH:MM` today, or with a date. Of two, the earlier. */
export function instantOf(time: string, zone: string, now: number): number {
  const today = inZone(now, zone).datetime.slice(0, 10);
  const [, date = today, hour = '', minute = '', second = '00'] =
    /^(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d?):(\d\d)(?::(\d\d))?$/.exec(time.trim()) ?? [];
  const wallText = `${date}T${hour.padStart(2, '0')}:${minute}:${second}`;
  const wall = Date.parse(`${wallText}Z`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(wall) || !new Date(wall).toISOString().startsWith(wallText)) {
    throw new Error(`"${time}" is not a time. Use 24-hour HH:MM, or YYYY-MM-DD HH:MM.`);
  }
  const instant = [wall - DAY, wall + DAY]
    .map((near) => wall - offsetAt(near, zone).ms)
    .find((candidate) => candidate + offsetAt(candidate, zone).ms === wall);
  if (instant === undefined) throw new Error(`${time} does not occur in ${zone}: the clocks go forward over it.`);
  return instant;
}
