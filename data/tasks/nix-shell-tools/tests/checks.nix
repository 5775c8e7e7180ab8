{ work }:
let
  shell = isLinux: project: (import (work + "/shell.nix") {
    inherit project;
    pkgs = {
      mkShell = arguments: { shellOf = arguments; };
      stdenv = { inherit isLinux; };
      zig.tool = 1;
      awk.tool = 2;
    } // (if isLinux then { perf.tool = 3; } else { });
  }).shellOf;
  bare = { name = "kiln"; tools = [ "zig" "awk" ]; };
  full = {
    name = "loom";
    tools = [ "awk" ];
    linuxTools = [ "perf" ];
    env = { LANG = "C"; PORT = "81"; };
  };
  tools = isLinux: project: map (package: package.tool) (shell isLinux project).packages;
in
{
  probe = 6 * 7;
  named = (shell true bare).name == "kiln-dev" && (shell false full).name == "loom-dev";
  tools = tools true bare == [ 1 2 ] && tools true (bare // { tools = [ ]; }) == [ ];
  linux-tools = tools true full == [ 2 3 ] && tools false full == [ 2 ];
  environment = removeAttrs (shell true full) [ "name" "packages" ] == full.env
    && builtins.attrNames (shell true bare) == [ "name" "packages" ];
}
