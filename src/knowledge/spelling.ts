// British spellings as American ones, so that both have one stem. Texts and queries are changed alike, so a rule that
// also catches an innocent word, such as `promise`, does no harm unless it parts that word from its kin.

const RULES: [RegExp, string][] = [
  // Not `revise` or `precise`, whose stems are those of `revision` and `precision`.
  [/(?<=..[b-df-hj-np-tx]|..ic)(?<![^i]c)is(?=(?:e[sd]?|ers?|ements?|ing|abl[ey]|ations?|ational)$)/, "iz"],
  [/(?<=..l)ys(?=(?:e[sd]?|ers?|ing)$)/, "yz"],
  // Not `four`, `hour` or `flour`.
  [/(?<=[aeiou].{1,9})our(?=(?:s|ed|ers?|ing|abl[ey]|ites?|al|ally|ful|less|hoods?|is[mt]s?|iz\w+)?$)/, "or"],
  [/(?<=..[tb])re(?=s?$)/, "er"],
  [/(?<=^cent)r(?=ed$|ing$)/, "er"],
  [/(?<=defen|offen|licen|preten)c(?=e[sd]?$)/, "s"],
  [/(?<=alog)ue(?=s?$)/, ""],
  [/(?<=program)me(?=s?$)/, ""],
  [/ae(?=m[aio]|diatr|sthe|colog|tiolog)|oe(?=strog|dema|sophag)|(?<=^f)oe(?=t)|(?<=rrh)oe/, "e"],
];
/** Most words hold none of these, and skip the rules. */
const MAY_BE_BRITISH = /[iy]s[aei]|our|tr[ei]|bre|ence|ogue|mme|[ao]e/;

/** `word` is in lower case. */
export function americanised(word: string): string {
  return MAY_BE_BRITISH.test(word)
    ? RULES.reduce((spelt, [british, american]) => spelt.replace(british, american), word)
    : word;
}
