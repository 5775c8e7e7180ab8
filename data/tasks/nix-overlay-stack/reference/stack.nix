let
  stack = base: overlays:
    let
      callPackage = f: overrides:
        f (builtins.intersectAttrs (builtins.functionArgs f) final // overrides) // {
          override = more: callPackage f (overrides // more);
        };
      extend = overlay: stack base (overlays ++ [ overlay ]);
      first = { inherit callPackage extend; } // base final;
      final = builtins.foldl' (prev: overlay: prev // overlay final prev) first overlays;
    in
    final;
in
stack
