if vim.fn.has('nvim-0.11') == 1 then
  require('agent_notes').register()
else
  vim.notify('agent-notes needs Neovim 0.11 or later.', vim.log.levels.WARN)
end
