#!/usr/bin/env bash
# Spark on Kubernetes starts a pod with the argument `driver` or `executor`. Anything else runs as it is.
set -euo pipefail

role="${1:-}"
if [ "$role" = driver ]; then
  exec spark-submit --deploy-mode client --conf "spark.driver.bindAddress=$SPARK_DRIVER_BIND_ADDRESS" "${@:2}"
elif [ "$role" != executor ]; then
  exec "$@"
fi

# Spark hands over Java's options as SPARK_JAVA_OPT_0, SPARK_JAVA_OPT_1 and so on.
java=(java "-Xmx$SPARK_EXECUTOR_MEMORY" -cp "${SPARK_CONF_DIR:-$SPARK_HOME/conf}:$SPARK_HOME/jars/*")
for ((number = 0; ; number++)); do
  option="SPARK_JAVA_OPT_$number"
  [ -v "$option" ] || break
  java+=("${!option}")
done

declare -A variables=(
  [app-id]=SPARK_APPLICATION_ID [cores]=SPARK_EXECUTOR_CORES [driver-url]=SPARK_DRIVER_URL
  [executor-id]=SPARK_EXECUTOR_ID [hostname]=SPARK_EXECUTOR_POD_IP [podName]=SPARK_EXECUTOR_POD_NAME
  [resourceProfileId]=SPARK_RESOURCE_PROFILE_ID
)
java+=(org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend)
for flag in "${!variables[@]}"; do
  variable="${variables[$flag]}"
  java+=("--$flag" "${!variable}")
done
exec "${java[@]}"
