"""Resolves Hadoop with Maven and starts its JVMs. All that it fetches is kept in build/hadoop/."""

import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).parent
HOME = HERE.parents[2] / "build" / "hadoop"
LIB = HOME / "lib"
ARCHIVE = HOME / "classes.jsa"
STREAMING = "org.apache.hadoop.streaming.HadoopStreaming"
EXAMPLES = "org.apache.hadoop.examples.ExampleDriver"
CHEAP = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms24m", "-Xmn12m"]
SHARED = [
    f"-XX:SharedArchiveFile={ARCHIVE}",
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"),  # map it, do not copy it
]


def install():
    if (LIB / "oracle.jar").exists():
        return
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
    options = ["-DincludeScope=runtime", f"-DoutputDirectory={LIB}"]
    subprocess.run(["mvn", "-B", "-q", "-f", HERE / "pom.xml", goal, *options], check=True)
    classes = HOME / "classes"
    javac = ["javac", "--release=25", "-proc:none", "-cp", classpath(), "-d", classes]
    subprocess.run([*javac, HERE / "SlowCommit.java"], check=True)
    shutil.copy(HERE / "log4j.properties", classes)
    for name in ("hdfs", "datanode"):  # the jars lack the web pages, which need only exist
        (classes / "webapps" / name).mkdir(parents=True, exist_ok=True)
    subprocess.run(["jar", "cf", LIB / "oracle.jar", "-C", classes, "."], check=True)


def classpath():
    # Ours is first, so that its log4j.properties is the one found.
    jars = sorted(LIB.glob("*.jar"), key=lambda jar: (jar.name != "oracle.jar", jar.name))
    return ":".join(map(str, jars))


def java_home(folder, *options):
    """Makes a JAVA_HOME whose `java` has Hadoop on its class path, and the given options.

    Hadoop starts its containers through JAVA_HOME, so this reaches them too. Their own class
    path comes last, as class-data sharing demands.
    """
    java = folder / "bin" / "java"
    java.parent.mkdir(parents=True)
    command = shlex.join([shutil.which("java"), *options, "-cp", classpath()])
    java.write_text(f'#!/bin/sh\nexec {command}"${{CLASSPATH:+:$CLASSPATH}}" "$@"\n')
    java.chmod(0o755)
    return folder


def share_classes(class_lists):
    """Archives the classes that some JVMs were seen to load, which halves a JVM's start."""
    lines = (line for path in class_lists for line in path.read_text().splitlines())
    # Each JVM numbers its classes anew. The numbers matter only to those of a custom loader.
    lines = (line.partition(" id: ")[0] for line in lines if " source: " not in line)
    merged = HOME / "classes.txt"
    merged.write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)))
    dump = ["-Xshare:dump", f"-XX:SharedClassListFile={merged}", f"-XX:SharedArchiveFile={ARCHIVE}"]
    subprocess.run(["java", *dump, "-cp", classpath()], check=True, capture_output=True)


def spell(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


def write_site(path, properties):
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        element = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(element, "name").text = name
        ElementTree.SubElement(element, "value").text = spell(value)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path)


def local_mode(scratch, main, *arguments):
    """The command that runs a job in Hadoop's local mode, on a stock JVM and local files.

    `main` is STREAMING, or EXAMPLES followed by the example's name. Nothing listens.
    """
    install()
    write_site(scratch / "core-site.xml", {"hadoop.tmp.dir": scratch / "tmp"})
    return ["java", "-cp", f"{classpath()}:{scratch}", main, *map(str, arguments)]
