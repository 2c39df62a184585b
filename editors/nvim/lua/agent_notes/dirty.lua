-- Tells the server which buffers are modified, which it cannot know from their text.

local M = {}

--- What the server was last told, by buffer.
---@type table<integer, boolean>
local reported = {}

--- The text that each modified buffer descends from, and the client that said so. A new server cannot know it.
---@type table<integer, { text: string, client_id: integer }>
local bases = {}

---@param client vim.lsp.Client
---@param buffer integer
---@param text string
function M.keep_base(client, buffer, text)
  bases[buffer] = vim.bo[buffer].modified and { text = text, client_id = client.id } or nil
end

---@param client vim.lsp.Client
---@param buffer integer
local function ask_for_base(client, buffer)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request('agentNotes/merge', { uri = vim.uri_from_bufnr(buffer) }, function(_, merged)
    if type(merged) == 'table' and vim.api.nvim_buf_is_loaded(buffer) then
      M.keep_base(client, buffer, merged.base)
    end
  end, buffer)
end

---@param client vim.lsp.Client
---@param buffer integer
function M.report(client, buffer)
  if not client.attached_buffers[buffer] or not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  local dirty = vim.bo[buffer].modified
  if dirty == reported[buffer] then
    return
  end
  local kept = dirty and bases[buffer] or nil
  local base = kept and kept.client_id ~= client.id and kept.text or nil
  reported[buffer], bases[buffer] = dirty, kept
  ---@diagnostic disable-next-line: param-type-mismatch
  client:notify('agentNotes/dirty', { uri = vim.uri_from_bufnr(buffer), dirty = dirty, base = base })
  if dirty then
    ask_for_base(client, buffer)
  end
end

--- `BufModifiedSet` is late, and only for the current buffer, so the mark also follows each message
--- about a buffer's text. A reload, a rename and a restart all open the document anew.
---@param client vim.lsp.Client
---@param method string A notification that the client has just sent.
---@param params table
function M.follow(client, method, params)
  if not vim.startswith(method, 'textDocument/did') then
    return
  end
  for buffer in pairs(client.attached_buffers) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.uri_from_bufnr(buffer) == params.textDocument.uri then
      if method == 'textDocument/didOpen' then
        reported[buffer] = nil
      end
      M.report(client, buffer)
    end
  end
end

return M
