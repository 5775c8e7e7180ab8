base: overlays:
let
  first = base first;
in
builtins.foldl' (prev: overlay: prev // overlay prev prev) first overlays
