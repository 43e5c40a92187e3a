vim.lsp.config("gamerule", {
  cmd = { "gamerule", "lsp" },
  filetypes = { "ron" },
  -- The repository comes first, so that a mod in a pack sees the mods beside it.
  root_markers = { ".git", "mod.ron" },
  -- init_options = { with = { "../base" } },
})
vim.lsp.enable("gamerule")
