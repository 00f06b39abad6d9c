if exists('b:current_syntax')
  finish
endif

syntax match tftplEscape /\$\${\|%%{/
syntax region tftplExpression matchgroup=PreProc start=/[$%]{\~\=/ end=/\~\=}/ contains=@tftplInside
syntax region tftplObject start=/{/ end=/}/ contained transparent contains=@tftplInside
syntax region tftplString start=/"/ skip=/\\./ end=/"/ contained contains=tftplEscape,tftplExpression
syntax keyword tftplKeyword for in if else endif endfor contained
syntax cluster tftplInside contains=tftplObject,tftplString,tftplKeyword

highlight default link tftplEscape SpecialChar
highlight default link tftplExpression Identifier
highlight default link tftplString String
highlight default link tftplKeyword Keyword

let b:current_syntax = 'terraform-template'
