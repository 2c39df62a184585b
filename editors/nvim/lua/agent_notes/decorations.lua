-- Code lenses and inlay hints, which Neovim shows only once they are turned on.

local M = {}

local codelens, inlay_hint = vim.lsp.codelens, vim.lsp.inlay_hint
local group = vim.api.nvim_create_augroup('agent_notes.decorations', {})

--- The titles of the lenses that each buffer shows.
---@type table<integer, string>
local drawn = {}

---@param option 'lenses'|'hints'
---@return boolean
local function is_wanted(option)
  return (vim.g.agent_notes or {})[option] ~= false
end

--- Neovim 0.12 draws lenses again only after an edit, but ours also change with a reload or
--- with another note. Turning them off and on moves the text, so it waits for a real change.
---@param client vim.lsp.Client
---@param buffer integer
local function redraw_changed_lenses(client, buffer)
  local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  client:request('textDocument/codeLens', params, function(_, lenses)
    local titles = vim.iter(type(lenses) == 'table' and lenses or {}):map(function(lens)
      return lens.command.title
    end)
    local shown, filter = titles:join('\n'), { bufnr = buffer }
    if shown ~= drawn[buffer] and vim.api.nvim_buf_is_loaded(buffer) and codelens.is_enabled(filter) then
      drawn[buffer] = shown
      codelens.enable(false, filter)
      codelens.enable(true, filter)
    end
  end, buffer)
end

---@param buffer integer
local function request_lenses_before_0_12(buffer)
  if is_wanted('lenses') then
    ---@diagnostic disable-next-line: deprecated
    codelens.refresh({ bufnr = buffer })
  end
end

---@param buffer integer
function M.enable(buffer)
  local filter = { bufnr = buffer }
  M.forget(buffer)
  if not codelens.enable then
    request_lenses_before_0_12(buffer)
  elseif is_wanted('lenses') then
    codelens.enable(true, filter)
  end
  if is_wanted('hints') then
    inlay_hint.enable(true, filter)
  end
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd('BufWinEnter', {
    group = group,
    buffer = buffer,
    desc = 'Neovim does not refresh the hints of a hidden buffer',
    callback = function()
      if inlay_hint.is_enabled(filter) then
        inlay_hint.enable(true, filter)
      end
    end,
  })
end

---@param client vim.lsp.Client
---@param buffer integer
function M.refresh(client, buffer)
  if codelens.enable then
    redraw_changed_lenses(client, buffer)
  else
    request_lenses_before_0_12(buffer)
  end
end

--- Makes the next refresh draw the lenses even if their titles are the same.
---@param buffer integer
function M.forget(buffer)
  drawn[buffer] = nil
end

return M
