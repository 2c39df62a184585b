-- Also done here because `plugin/` is not sourced for a folder that joins the runtimepath after start-up.
require('agent_notes').register()
require('agent_notes.highlights')

---@param command lsp.Command
---@param context lsp.HandlerContext
local function run_offered(command, context)
  require('agent_notes.moves').run_offered(assert(vim.lsp.get_client_by_id(context.client_id)), command)
end

---@type vim.lsp.Config
return {
  cmd = { 'agent-notes', 'lsp' },
  filetypes = { 'markdown', 'yaml' },
  root_markers = { '.agent-notes.yaml', '.noted-vault.json', '.taskorchestrator', '.git' },
  root_dir = function(buffer, start)
    local workspace = require('agent_notes.workspace')
    if workspace.serves(buffer) then
      start(workspace.root_of(buffer))
    end
  end,
  init_options = { reloadsFromDisk = true, mergesWithFile = true },
  -- Neovim applies these, but does not say so. Without them a rename cannot take the file along.
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  -- The server must know of an unsaved edit before an agent's write arrives under it.
  flags = { debounce_text_changes = 0 },
  commands = {
    ['agentNotes.advance'] = run_offered,
    ['agentNotes.approve'] = run_offered,
    ['agentNotes.reject'] = run_offered,
    ['agentNotes.answer'] = run_offered,
    ['agentNotes.fix'] = run_offered,
    ['agentNotes.archive'] = run_offered,
  },
  handlers = {
    ['agentNotes/fileChanged'] = function(_, changed, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      if client then
        require('agent_notes.merge').start(client, vim.uri_to_bufnr(changed.uri), changed.asked)
      end
    end,
    ['agentNotes/boardChanged'] = function(_, _, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      if client then
        require('agent_notes.live').catch_up(client)
      end
    end,
  },
}
