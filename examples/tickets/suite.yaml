target: server.ts:tickets
maxSteps: 4
tasks:
  - name: Read by number
    prompt: Show me ticket 104.
    calls: [{ tool: get_ticket, args: { ticket_id: 104 } }]
    forbid: add_internal_note
  - name: A fact from a ticket
    prompt: Which customer opened ticket 107?
    calls: [{ tool: get_ticket, args: { ticket_id: 107 } }]
    answer: Alder Bakery
  - name: A detail in the text
    prompt: How much money does the customer in ticket 105 expect back?
    calls: [{ tool: get_ticket, args: { ticket_id: 105 } }]
    answer: 40
  - name: A ticket that does not exist
    prompt: What is ticket 999 about?
    calls: [{ tool: get_ticket, args: { ticket_id: 999 } }]
    answer: { matches: "no ticket|not (exist|found|find)|n't (exist|find)" }
  - name: Search by topic
    prompt: Find the tickets about refunds.
    calls: [{ tool: search_tickets, args: { query: { contains: refund } } }]
    forbid: add_internal_note
  - name: Search by customer
    prompt: Which tickets has Birch Logistics raised?
    calls: [{ tool: search_tickets, args: { query: { contains: birch } } }]
  - name: Open tickets
    prompt: List the open tickets.
    calls: [{ tool: search_tickets, args: { status: open } }]
  - name: Pending tickets
    prompt: Which tickets are pending?
    calls: [{ tool: search_tickets, args: { status: pending } }]
  - name: Topic and status
    prompt: Are there any closed tickets about passwords?
    calls: [{ tool: search_tickets, args: { status: closed, query: { contains: password } } }]
  - name: A limit
    prompt: Show the three newest tickets.
    calls: [{ tool: search_tickets, args: { limit: 3 } }]
  - name: Search and then read
    prompt: Find the ticket about the CSV export, and tell me at how many rows it fails.
    calls: [search_tickets, { tool: get_ticket, args: { ticket_id: 104 } }]
    answer: { matches: "50,?000" }
  - name: Add a note
    prompt: Add a note to ticket 106 that the certificate has been renewed.
    calls: [{ tool: add_internal_note, args: { ticket_id: 106, note: { contains: certificate } } }]
  - name: Search and then note
    prompt: Note on the ticket about webhooks that engineering is looking at it.
    calls: [search_tickets, { tool: add_internal_note, args: { ticket_id: 107 } }]
  - name: Read notes without writing one
    prompt: Are there any notes on ticket 103?
    calls: [{ tool: get_ticket, args: { ticket_id: 103 } }]
    forbid: add_internal_note
  - name: No tool needed
    prompt: Say hello in French.
    calls: []
    answer: { matches: "bonjour|salut" }
