import path from "node:path";
import { fileURLToPath } from "node:url";
import { knowledge, server, tool } from "nova-agent";
import * as z from "zod";

const book = knowledge(path.join(path.dirname(fileURLToPath(import.meta.url)), "book"));

/** The items of one kind of list in a recipe's Markdown. */
function itemsIn(text: string, marker: RegExp): string[] {
  return text.split("\n").flatMap((line) => (marker.test(line) ? line.replace(marker, "") : []));
}

const searchRecipes = tool({
  name: "search_recipes",
  description: "Use to find recipes by dish, ingredient or diet. Returns the id and title of each, best first.",
  input: z.object({
    query: z.string().describe("What is wanted, in plain words."),
    max_results: z.int().min(1).max(20).default(5).describe("The most recipes to return."),
  }),
  effects: "read",
  async run({ query, max_results }) {
    const hits = await book.search(query, { limit: max_results });
    return { recipes: hits.map(({ id, heading }) => ({ id, title: heading })) };
  },
});

const getRecipe = tool({
  name: "get_recipe",
  description: "Use after a search, to cook one recipe. Returns its ingredients and steps.",
  input: z.object({ id: z.string().describe("As search_recipes gave it.") }),
  effects: "read",
  async run({ id }) {
    const [recipe] = await book.read(id, 0);
    if (!recipe) throw new Error(`There is no recipe ${id}. Find its id with search_recipes.`);
    const { heading, text } = recipe;
    return { id, title: heading, ingredients: itemsIn(text, /^- /), steps: itemsIn(text, /^\d+\. /) };
  },
});

export const recipes = server({ name: "recipes", tools: [searchRecipes, getRecipe] });
