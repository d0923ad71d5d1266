import { expect, test } from "vitest";
import { sentencesOf } from "./sentences.ts";

test.each([
  [["Die Regel gilt seit dem 1. Januar 2024.", "Sie ist neu."]],
  [["Stand: 3. Oktober.", "Im 19. Jahrhundert, zum 2. Mal bzw. Ende, vgl. Nr. 4."]],
  [["Frist ist 30. April 2025.", "Es waren 12.", "Dann kam er."]],
  [["The score was 3.", "April was wetter.", "See step 2.", "Then stop."]],
])("%j", (sentences) => {
  const paragraph = sentences.join(" ");
  expect(sentencesOf(paragraph).map(({ start, end }) => paragraph.slice(start, end))).toEqual(sentences);
});
