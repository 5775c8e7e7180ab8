{ work }:
let
  stdenv = build: host: {
    mkDerivation = arguments: { packageOf = arguments; };
    buildPlatform.system = build;
    hostPlatform.system = host;
  };
  package = changes: (import (work + "/package.nix") ({
    stdenv = stdenv "riscv64-linux" "riscv64-linux";
    fetchurl = arguments: { fetched = arguments; };
    pkg-config = "fake-1";
    openssl = "fake-2";
    zstd = "fake-3";
    release = { version = "7.0.3"; hash = "sha256-seven"; };
  } // changes)).packageOf;
  sorted = builtins.sort builtins.lessThan;
  follows = version: hash:
    let built = package { release = { inherit version hash; }; };
    in built.pname == "gauge" && built.version == version && built.src.fetched.hash == hash
      && built.src.fetched.url == "https://gauge.example/gauge-${version}.tar.gz";
  gives = changes: inputs: flags:
    let built = package changes;
    in sorted (built.buildInputs or [ ]) == inputs && sorted built.configureFlags == sorted flags;
  unused = throw "a library that is switched off was evaluated";
in
{
  probe = 6 * 7;
  source = follows "7.0.3" "sha256-seven" && follows "0.2" "sha256-two";
  build-tools = (package { }).nativeBuildInputs == [ "fake-1" ]
    && !builtins.elem "fake-1" (package { }).buildInputs;
  features = gives { zstd = unused; } [ "fake-2" ] [ "--enable-tls" "--disable-zstd" ]
    && gives { withZstd = true; } [ "fake-2" "fake-3" ] [ "--enable-tls" "--enable-zstd" ]
    && gives { withTls = false; openssl = unused; } [ ] [ "--disable-tls" "--disable-zstd" ];
  cross-checks = (package { }).doCheck
    && !(package { stdenv = stdenv "riscv64-linux" "armv7l-linux"; }).doCheck;
  described = (package { }).meta.description or "" != "";
}
