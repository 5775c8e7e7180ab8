"""Reach Spark: start one on this machine, or connect to a cluster."""

from __future__ import annotations

import os
import shutil
import warnings
from typing import cast

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from ledger.errors import LedgerError, UsageError

ANSWER_SECONDS = 5
EVERYWHERE = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.runSQLOnFiles": "false",
    "spark.sql.variable.substitute": "false",
    # The optimiser fails on a union of checkpoints that carry constraints.
    "spark.sql.constraintPropagation.enabled": "false",
}
ON_ONE_MACHINE = {
    # Every small join holds a page until it is collected, and the default is tens of megabytes.
    "spark.buffer.pageSize": "1m",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.log.level": "OFF",
    "spark.sql.shuffle.partitions": "4",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def open_spark(remote: str | None) -> SparkSession:
    """A Spark session whose views and settings are its own."""
    # PySpark imports pandas and complains of its version. Our results travel as Arrow.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    spark = connect(remote) if remote else start()
    for name, value in EVERYWHERE.items():
        spark.conf.set(name, value)
    return spark


def checkpoint(rows: DataFrame) -> DataFrame:
    """Keep the rows on the executors. A cache would keep their plan too, which grows by layer."""
    # Spark Connect ties a checkpoint to the thread's active session, and has no public setter.
    if thread := getattr(rows.sparkSession, "_active_session", None):
        thread.session = rows.sparkSession
    # A checkpoint inherits its plan's estimate of its size, which each join multiplies until the
    # arithmetic takes minutes. Cached rows have a measured size instead.
    rows.cache().count()
    try:
        return rows.select("*").localCheckpoint()
    finally:
        rows.unpersist()


def start() -> SparkSession:
    """A program that already runs Spark keeps its own, as it set it up."""
    if running := SparkSession.getActiveSession():
        return running.newSession()
    home = os.environ.get("JAVA_HOME")
    advice = "Install Java 17 or later and set JAVA_HOME, or name a cluster with --remote."
    if not shutil.which(f"{home}/bin/java" if home else "java"):
        raise LedgerError(f"Spark needs Java, and there is none. {advice}")
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    builder = SparkSession.Builder().appName("roundledger").config(map=dict(ON_ONE_MACHINE))
    try:
        return builder.getOrCreate().newSession()
    except PySparkException as error:
        raise LedgerError(f"Spark did not start: {error}\n{advice}") from error


def connect(remote: str) -> SparkSession:
    """Messages name the host and port alone, since the address may hold a token."""
    import grpc
    from pyspark.sql.connect.client import DefaultChannelBuilder
    from pyspark.sql.connect.session import SparkSession as RemoteSession

    try:
        address = DefaultChannelBuilder(remote)
    except (PySparkException, ValueError):
        raise UsageError("--remote must look like sc://host:port.") from None
    # Spark's own client would keep trying for ten minutes.
    with address.toChannel() as channel:
        try:
            grpc.channel_ready_future(channel).result(ANSWER_SECONDS)
        except grpc.FutureTimeoutError:
            raise LedgerError(
                f"No Spark Connect server answers at {address.endpoint}. "
                "Check --remote, and that the server is running."
            ) from None
    return cast(SparkSession, RemoteSession.Builder().channelBuilder(address).create())
