// The tickets, in SQLite. A new database is filled with sample data.
import { DatabaseSync } from "node:sqlite";

export interface Ticket {
  id: number;
  status: string;
  opened: string;
  customer: string;
  subject: string;
  body: string;
}

const SAMPLES = [
  [
    101,
    "closed",
    "2026-11-02",
    "Alder Bakery",
    "Password reset mail never arrives",
    "Our mail filter was blocking it.",
  ],
  [
    102,
    "closed",
    "2026-11-09",
    "Birch Logistics",
    "Refund for a duplicate charge",
    "We were charged twice in October.",
  ],
  [
    103,
    "pending",
    "2026-11-20",
    "Cedar Dental",
    "Invoice shows the wrong VAT number",
    "Our accountant will confirm it.",
  ],
  [104, "open", "2026-12-01", "Birch Logistics", "CSV export times out", "Exports of over 50,000 rows fail."],
  [105, "open", "2026-12-07", "Dogwood Studio", "Refund after a downgrade", "On Basic now, we expect 40 euros back."],
  [106, "pending", "2026-12-11", "Elm Library", "Login loops with single sign-on", "It began with a new certificate."],
  [107, "open", "2026-12-15", "Alder Bakery", "Webhook deliveries are late", "Orders reach us 20 minutes late."],
  [108, "open", "2026-12-18", "Fir Surveying", "Invoice is missing for November", "We need it for our year-end."],
];

let database: DatabaseSync | undefined;

function open(): DatabaseSync {
  if (database) return database;
  database = new DatabaseSync(process.env.TICKETS_DB ?? "tickets.db", { timeout: 5000 });
  database.exec(`
    CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY, status TEXT, opened TEXT, customer TEXT, subject TEXT, body TEXT);
    CREATE TABLE IF NOT EXISTS notes (ticket INTEGER REFERENCES tickets, written TEXT, note TEXT)`);
  const add = database.prepare("INSERT OR IGNORE INTO tickets VALUES (?, ?, ?, ?, ?, ?)");
  for (const sample of SAMPLES) add.run(...sample);
  return database;
}

/** The tickets that hold every word, singular or plural, newest first. */
export function search(query: string, status: string, limit: number): Omit<Ticket, "body">[] {
  const words = (query.toLowerCase().match(/\S+/g) ?? []).map((word) => word.replace(/s$/, ""));
  const conditions = words.map(() => "AND instr(lower(customer || ' ' || subject || ' ' || body), ?)").join(" ");
  return open()
    .prepare(
      `SELECT id, status, opened, customer, subject FROM tickets WHERE ? IN (status, 'all') ${conditions} ORDER BY opened DESC LIMIT ?`,
    )
    .all(status, ...words, limit);
}

export function get(id: number): (Ticket & { notes: string[] }) | undefined {
  const ticket: Ticket | undefined = open().prepare("SELECT * FROM tickets WHERE id = ?").get(id);
  const notes = open().prepare("SELECT note FROM notes WHERE ticket = ? ORDER BY rowid").all(id);
  return ticket && { ...ticket, notes: notes.map(({ note }) => note) };
}

export function addNote(id: number, note: string): void {
  open().prepare("INSERT INTO notes VALUES (?, ?, ?)").run(id, new Date().toISOString(), note);
}
