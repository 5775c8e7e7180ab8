{ pkgs, project }:
pkgs.mkShell {
  name = "dev";
  packages = [ ];
}
