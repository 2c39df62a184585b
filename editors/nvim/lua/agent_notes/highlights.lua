-- Defines the highlight groups when it is first required.

local LINKS = {
  AgentNotesTitle = 'Title',
  AgentNotesSection = 'Statement',
  AgentNotesId = 'Identifier',
  AgentNotesMuted = 'Comment',
  AgentNotesKey = 'Special',
  AgentNotesGate = 'DiagnosticWarn',
  AgentNotesMet = 'DiagnosticOk',
  AgentNotesFault = 'DiagnosticError',
  AgentNotesHigh = 'DiagnosticError',
  AgentNotesAdded = 'Added',
  AgentNotesRemoved = 'Removed',
  AgentNotesCode = 'String',
  AgentNotesStrong = '@markup.strong',
  AgentNotesEmphasis = '@markup.italic',
  AgentNotesLink = 'Underlined',
  AgentNotesMarker = '@markup.list',
  AgentNotesInvisible = 'DiagnosticWarn',
  AgentNotesStatus = 'Keyword',
  AgentNotesEvent = 'Function',
  -- The server's semantic tokens.
  ['@lsp.typemod.keyword.status.markdown'] = 'AgentNotesStatus',
  ['@lsp.typemod.keyword.gate.markdown'] = 'AgentNotesGate',
  ['@lsp.typemod.keyword.finished.markdown'] = 'AgentNotesMet',
  ['@lsp.typemod.keyword.stopped.markdown'] = 'AgentNotesFault',
  ['@lsp.typemod.type.noteId.markdown'] = 'AgentNotesId',
  ['@lsp.typemod.function.event.markdown'] = 'AgentNotesEvent',
}
for name, link in pairs(LINKS) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end
