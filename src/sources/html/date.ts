const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = String.raw`\b(?<month>${MONTHS.join("|")})[a-z]*\.?`;
const DAY = String.raw`\b(?<day>\d{1,2})(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?<year>(?:1[5-9]|20)\d\d)`;

/** Forms with one reading only: 01/02/2024 is not among them. */
const FORMS = [
  String.raw`\b${YEAR}[-/.年](?<month>\d{1,2})(?:[-/.月](?<day>\d{1,2}))?(?!\d)`,
  String.raw`^${YEAR}(?<month>\d\d)(?<day>\d\d)(?:T|$)`,
  `${DAY} ${MONTH},? ${YEAR}`,
  `${MONTH}(?: ${DAY})?,? ${YEAR}`,
  `^${YEAR}(?: ${MONTH}(?: ${DAY})?)?$`,
].map((form) => new RegExp(form, "i"));

/** The calendar date as written, to the precision given, with no change of time zone. */
export function isoDate(text: string | undefined): string | undefined {
  for (const form of FORMS) {
    const { year, month, day } = form.exec(text?.slice(0, 200) ?? "")?.groups ?? {};
    if (!year) continue;
    if (!month) return year;
    const monthNumber = Number(month) || MONTHS.indexOf(month.toLowerCase()) + 1;
    const date = new Date(Date.UTC(Number(year), monthNumber - 1, Number(day ?? 1)));
    if (date.getUTCMonth() === monthNumber - 1) return date.toISOString().slice(0, day ? 10 : 7);
  }
  return undefined;
}
