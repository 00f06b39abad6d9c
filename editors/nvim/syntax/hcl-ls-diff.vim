if exists('b:current_syntax')
  finish
endif

syntax match hclLsDiffDestroys /^\%(  -\|-\/+\|+\/-\|  !\) .*/
syntax match hclLsDiffCreates /^  + .*/
syntax match hclLsDiffUpdates /^  [~?] .*/
syntax match hclLsDiffHeading /^[^ +-].\{-}\ze: /

highlight default link hclLsDiffDestroys Removed
highlight default link hclLsDiffCreates Added
highlight default link hclLsDiffUpdates Changed
highlight default link hclLsDiffHeading Title

let b:current_syntax = 'hcl-ls-diff'
