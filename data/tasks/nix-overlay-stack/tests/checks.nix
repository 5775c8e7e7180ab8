{ work }:
let
  stack = import (work + "/stack.nix");
  recipe = { mkDerivation, clay, glaze ? "none" }: mkDerivation { inherit clay glaze; };
  base = final: {
    mkDerivation = arguments: { built = arguments; };
    clay = 3;
    brick = final.clay * 10;
    pot = final.callPackage recipe { };
    unused = throw "a package that nobody asked for was evaluated";
  };
  double = final: prev: { clay = prev.clay * 2; };
  add = final: prev: { clay = prev.clay + 1; };
  wall = final: prev: { wall = final.brick + final.clay; };
  plain = stack base [ ];
in
{
  probe = 6 * 7;
  order = (stack base [ double add ]).clay == 7 && (stack base [ add double ]).clay == 8;
  late-binding = plain.brick == 30 && (stack base [ wall double ]).wall == 66;
  extend = (((stack base [ add ]).extend double).extend add).brick == 90;
  call-package = (plain.extend double).pot.built == { clay = 6; glaze = "none"; }
    && (stack base [ (final: prev: { glaze = "tin"; }) ]).pot.built.glaze == "tin"
    && (plain.callPackage recipe { clay = 5; }).built.clay == 5;
  override = ((plain.pot.override { glaze = "ash"; clay = 1; }).override { clay = 9; }).built
    == { clay = 9; glaze = "ash"; };
}
