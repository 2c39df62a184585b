-- Where the panel opens, and where notes open from it.

local PANEL_WIDTH = 58
local PANEL_OPTIONS = {
  breakindent = true,
  colorcolumn = '',
  cursorline = true,
  fillchars = 'eob: ',
  foldcolumn = '0',
  foldenable = false,
  linebreak = true,
  list = false,
  number = false,
  relativenumber = false,
  signcolumn = 'no',
  spell = false,
  winfixwidth = true,
  wrap = true,
}

local M = {}

---@param mods table The modifiers of the command, as in `:tab AgentNotes board`.
---@return boolean
local function asks_for_place(mods)
  return mods.vertical or mods.horizontal or (mods.split or '') ~= '' or (mods.tab or -1) >= 0
end

--- Shows the panel's buffer and enters its window.
---@param buffer integer
---@param replaced? integer The panel's last buffer, whose window is reused.
---@param mods table
function M.show_panel(buffer, replaced, mods)
  local reused = replaced and vim.fn.bufwinid(replaced) or -1
  if asks_for_place(mods) then
    vim.cmd.split({ mods = mods })
  elseif reused ~= -1 then
    vim.api.nvim_set_current_win(reused)
  elseif vim.o.columns >= 2 * PANEL_WIDTH then
    vim.cmd(('botright %dvsplit'):format(PANEL_WIDTH))
  else
    vim.cmd('botright split')
  end
  vim.api.nvim_win_set_buf(0, buffer)
  for name, value in pairs(PANEL_OPTIONS) do
    vim.api.nvim_set_option_value(name, value, { scope = 'local' })
  end
end

---@param window integer
---@return boolean
local function can_show_file(window)
  return window ~= 0
    and vim.fn.win_gettype(window) == ''
    and not vim.wo[window].winfixbuf
    and vim.bo[vim.api.nvim_win_get_buf(window)].buftype == ''
end

--- Opens a note where it shows already, else in a window meant for files.
---@param uri string
function M.open_note(uri)
  local buffer = vim.uri_to_bufnr(uri)
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    local candidates = { vim.api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr('#')) }
    window = vim.iter(vim.list_extend(candidates, vim.api.nvim_tabpage_list_wins(0))):find(can_show_file)
  end
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd('topleft vsplit')
  end
  vim.bo[buffer].buflisted = true
  vim.cmd.buffer({ count = buffer, mods = { hide = true } })
end

return M
