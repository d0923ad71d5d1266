// AG-UI's client checks events with Zod, which would try `eval` as it loads, and be refused by the content policy.
import { config } from "zod";

config({ jitless: true });
