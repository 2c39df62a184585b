-- Which buffers the server is given, and from which root.

local NAME = require('agent_notes').NAME

local M = {}

---@param buffer integer
---@return boolean
function M.is_config(buffer)
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
  return vim.endswith(path, '/.agent-notes.yaml') or vim.endswith(path, '/.taskorchestrator/config.yaml')
end

---@param buffer integer
---@return string? path Nil for a scratch buffer, or one such as `scp://`.
function M.file_of(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if name ~= '' and vim.bo[buffer].buftype == '' and not name:match('^%a[%w+.-]+://') then
    return vim.fs.normalize(name)
  end
end

---@param buffer integer
---@return boolean
function M.serves(buffer)
  return M.file_of(buffer) ~= nil and (vim.bo[buffer].filetype ~= 'yaml' or M.is_config(buffer))
end

--- Without a root, the server reads only the folders of open notes.
---@param buffer integer
---@return string?
function M.root_of(buffer)
  local cwd = vim.fs.normalize(vim.fn.getcwd())
  local path = M.file_of(buffer) or cwd
  local marked = vim.fs.root(path, vim.lsp.config[NAME].root_markers or {})
  if marked then
    return marked
  end
  -- Opening one stray file should not set off a walk of the whole disk.
  local is_too_wide = cwd == vim.fs.normalize('~') or cwd == vim.fs.dirname(cwd)
  if not is_too_wide and vim.fs.relpath(cwd, path) then
    return cwd
  end
end

return M
