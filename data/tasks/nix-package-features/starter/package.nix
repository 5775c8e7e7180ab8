{ stdenv, fetchurl, pkg-config, openssl, zstd, release }:
stdenv.mkDerivation {
  pname = "gauge";
  version = "1.4.0";
  src = fetchurl {
    url = "https://gauge.example/gauge-1.4.0.tar.gz";
    hash = "sha256-old";
  };
  buildInputs = [ pkg-config openssl zstd ];
  doCheck = true;
}
