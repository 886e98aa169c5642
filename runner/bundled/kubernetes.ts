export { BatchV1Api, CoreV1Api, Exec, KubeConfig, NetworkingV1Api, Watch } from "@kubernetes/client-node";
