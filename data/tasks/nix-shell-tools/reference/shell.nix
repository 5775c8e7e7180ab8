{ pkgs, project }:
let
  linuxTools = if pkgs.stdenv.isLinux then project.linuxTools or [ ] else [ ];
in
pkgs.mkShell (project.env or { } // {
  name = "${project.name}-dev";
  packages = map (name: pkgs.${name}) (project.tools ++ linuxTools);
})
