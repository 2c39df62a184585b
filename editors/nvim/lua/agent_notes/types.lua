---@meta
-- What the server sends. docs/protocol.md describes it.

---@class agent_notes.Heading
---@field uri string The workflow note, or the folder of the items.
---@field kind 'workflow'|'item'
---@field id string
---@field title string
---@field waiting integer
---@field finished integer
---@field total integer

---@class agent_notes.Board: agent_notes.Heading
---@field workflow? agent_notes.Card
---@field mode? string
---@field columns { status: string, cards: agent_notes.Card[] }[]
---@field runs agent_notes.Card[]
---@field problems string[]

---@class agent_notes.Boards
---@field boards agent_notes.Heading[]
---@field board? agent_notes.Board

---@class agent_notes.Inbox
---@field waiting agent_notes.Card[]
---@field ready agent_notes.Card[]
---@field stuck agent_notes.Card[]

---@class agent_notes.Move
---@field move string `approve`, `reject`, or the status or trigger to advance by.
---@field to string
---@field title string
---@field heldBack? string

---@class agent_notes.Card
---@field uri string
---@field kind string
---@field id string
---@field title string
---@field status string
---@field label? string
---@field owner? string
---@field parent? string
---@field workflowId? string
---@field updatedAt string
---@field revision string
---@field gate? string
---@field fault? string
---@field waitsFor { id: string, status: string, met: boolean, missing: boolean }[]
---@field holdsBack string[]
---@field missingNotes string[]
---@field moves agent_notes.Move[]

---@class agent_notes.Note: agent_notes.Card
---@field sections { key: string, text: string }[]
---@field events { type: string, actor: string, at: string, status?: string, summary?: string, details?: any }[]

---@class agent_notes.Written
---@field uri string
---@field saved boolean
---@field message string
